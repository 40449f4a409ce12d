# What the launchers of a checkout and of the archive share. They set $jar and $addons, and call choose_archive.

fail() {
    printf 'growler: %s\n' "$1" >&2
    exit 1
}

# In any other locale, Java garbles arguments and file names that are not ASCII.
use_utf8() {
    [ "$(locale charmap 2>/dev/null)" = UTF-8 ] || export LC_ALL=C.UTF-8
}

find_java() {
    java=${JAVA_HOME:+$JAVA_HOME/bin/}java
    # Unlike -version, this starts no virtual machine.
    java_version=$("$java" -fullversion 2>&1) ||
        fail "Cannot run $java. Install Java 17 or newer, and put it on PATH or in JAVA_HOME."
    java_version=${java_version##*version \"}
    java_version=${java_version%%\"*}
    java_major=${java_version%%[!0-9]*}
    [ "${java_major:-0}" -ge 17 ] ||
        fail "Java $java_version is too old. Install Java 17 or newer, and put it on PATH or in JAVA_HOME."
    # The virtual machine would write its own warnings among the results.
    java_options='-Xlog:disable -XX:+DisplayVMOutputToStderr -XX:-UsePerfData'
    # The optimising compiler would take a core from a short script. Bulk work still reaches it at once.
    java_options="$java_options -XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=20000"
    java_options="$java_options -XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=800000"
    [ "$java_major" -lt 23 ] || java_options="$java_options --sun-misc-unsafe-memory-access=allow"
}

# An archive fits one Java and one place of the jar. It is kept in the folder that is given.
choose_archive() {
    archive=$(printf '%s' "$java_version $java $jar" | cksum)
    archive=$1/classes-${archive%% *}.jsa
}

is_archived() {
    [ -f "$archive" ] && [ -z "$(find "$jar" -newer "$archive")" ]
}

# An archive of the classes that a typical script loads saves much of each start. An empty one records that this
# Java cannot make any. It is made in the folder $scratch, from the script that is given.
archive_classes() {
    (
        cd "$scratch" || exit
        "$java" $java_options -XX:TieredStopAtLevel=1 -XX:DumpLoadedClassList=classes.txt -jar "$jar" --continue-on-error -f "$1"
        # Only an archive that is made from a list takes classes of old versions of Java, such as picocli's.
        "$java" $java_options -Xshare:dump -XX:SharedClassListFile=classes.txt -XX:SharedArchiveFile=classes.jsa -cp "$jar"
    ) </dev/null >/dev/null 2>&1 || true
    [ -f "$scratch/classes.jsa" ] || : >"$scratch/classes.jsa"
    mv -f "$scratch/classes.jsa" "$archive"
}

launch() {
    # Java 17 cannot tell which of its streams is a terminal, nor how wide.
    if [ -t 0 ]; then input=true; else input=false; fi
    if [ -t 1 ]; then output=true; else output=false; fi
    if [ -t 2 ]; then error=true; else error=false; fi
    size='0 0'
    [ ! -t 1 ] || size=$(stty size 2>/dev/null </dev/tty) || size='0 0'
    terminal="-Dgrowler.terminal.input=$input -Dgrowler.terminal.output=$output -Dgrowler.terminal.error=$error"
    terminal="$terminal -Dgrowler.terminal.width=${size#* }"

    # Where this folder is missing, SQLite's driver unpacks its own library.
    case $(uname -sm) in
        'Linux x86_64') sqlite=Linux/x86_64 ;;
        'Linux aarch64') sqlite=Linux/aarch64 ;;
        'Darwin arm64') sqlite=Mac/aarch64 ;;
        *) sqlite=other ;;
    esac
    sqlite=${jar%/*}/lib/org/sqlite/native/$sqlite

    # The user's options come last, so that they win. They are split at spaces, and are not patterns.
    set -f
    set -- -Dgrowler.addons="$addons" -Dorg.sqlite.lib.path="$sqlite" ${GROWLER_JAVA_OPTS:-} -jar "$jar" "$@"
    [ ! -s "$archive" ] || set -- -XX:SharedArchiveFile="$archive" "$@"
    exec "$java" $java_options $terminal "$@"
}
