@echo off
rem Runs Growler from its unpacked archive.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" -fullversion >nul 2>&1 || (
    echo growler: Cannot run Java. Install Java 17 or newer, and put it on PATH or in JAVA_HOME. 1>&2
    exit /b 1
)
rem Results are written in UTF-8.
chcp 65001 >nul
rem The property does what --sun-misc-unsafe-memory-access does, and older Java ignores it.
"%JAVA%" -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:-UsePerfData -Dsun.misc.unsafe.memory.access=allow "-Dgrowler.addons=%~dp0..\addons" %GROWLER_JAVA_OPTS% -jar "%~dp0..\libexec\growler.jar" %*
exit /b %ERRORLEVEL%
