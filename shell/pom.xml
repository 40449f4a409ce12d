<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.growler</groupId>
    <artifactId>growler</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>growler-shell</artifactId>
  <description>The command line and the interactive shell</description>

  <properties>
    <!-- Which of DuckDB's native libraries to unpack: all, unless a profile below knows the platform. -->
    <duckdb.platform>*</duckdb.platform>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.growler</groupId>
      <artifactId>growler-jdbc-driver</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline</artifactId>
      <version>4.6.0</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <!-- Leaves what ./growler runs: target/growler.jar, and its libraries in target/lib. -->
  <build>
    <finalName>growler</finalName>
    <plugins>
      <plugin>
        <groupId>org.apache.maven.plugins</groupId>
        <artifactId>maven-dependency-plugin</artifactId>
        <configuration>
          <outputDirectory>${project.build.directory}/lib</outputDirectory>
        </configuration>
        <executions>
          <execution>
            <id>libraries</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeArtifactIds>duckdb_jdbc</excludeArtifactIds>
              <overWriteSnapshots>true</overWriteSnapshots>
            </configuration>
          </execution>
          <!-- DuckDB's usual jar unpacks 70 MB at each start. The nolib jar takes its place and its name,
               and loads the native library that lies beside it. -->
          <execution>
            <id>duckdb-classes</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <artifact>org.duckdb:duckdb_jdbc:${duckdb.version}:jar:nolib</artifact>
              <stripClassifier>true</stripClassifier>
            </configuration>
          </execution>
          <execution>
            <id>duckdb-library</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>duckdb_jdbc</includeArtifactIds>
              <includes>libduckdb_java.so_${duckdb.platform}</includes>
              <markersDirectory>${project.build.directory}/lib/.unpacked</markersDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.apache.maven.plugins</groupId>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- The launcher takes this jar's time for the time of the whole build. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifest>
              <mainClass>dev.growler.shell.Main</mainClass>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
            <manifestEntries>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>linux-amd64</id>
      <activation>
        <os>
          <name>linux</name>
          <arch>amd64</arch>
        </os>
      </activation>
      <properties>
        <duckdb.platform>linux_amd64</duckdb.platform>
      </properties>
    </profile>
    <profile>
      <id>linux-arm64</id>
      <activation>
        <os>
          <name>linux</name>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <duckdb.platform>linux_arm64</duckdb.platform>
      </properties>
    </profile>
    <profile>
      <id>macos-arm64</id>
      <activation>
        <os>
          <family>mac</family>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <duckdb.platform>macos_arm64</duckdb.platform>
      </properties>
    </profile>
  </profiles>
</project>
