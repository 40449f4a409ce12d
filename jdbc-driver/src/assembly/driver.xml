<?xml version="1.0" encoding="UTF-8"?>
<!-- growler-jdbc.jar: the classes that users name, and below them, out of an application's sight, each library. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>driver</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>${project.build.outputDirectory}</directory>
      <outputDirectory/>
      <includes>
        <include>dev/growler/jdbc/GrowlerDriver.class</include>
        <include>dev/growler/jdbc/GrowlerDataSource.class</include>
        <include>dev/growler/jdbc/EngineLoader*.class</include>
        <include>META-INF/services/java.sql.Driver</include>
      </includes>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>../LICENSE</source>
      <outputDirectory>META-INF</outputDirectory>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>META-INF/growler/${artifact.groupId}-${artifact.artifactId}</outputDirectory>
      <unpack>true</unpack>
    </dependencySet>
  </dependencySets>
</assembly>
