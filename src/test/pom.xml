<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.growler</groupId>
    <artifactId>growler</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>growler-tests</artifactId>
  <description>End-to-end tests</description>

  <properties>
    <excludedGroups>peers,long</excludedGroups>
    <profile/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.growler</groupId>
      <artifactId>growler-shell</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.growler</groupId>
      <artifactId>growler-spark</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.growler</groupId>
      <artifactId>growler-benchmark</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- To send messages. -->
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <version>${kafka.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- To change documents. The version is that of Debezium's connector. -->
    <dependency>
      <groupId>org.mongodb</groupId>
      <artifactId>mongodb-driver-sync</artifactId>
      <version>5.6.2</version>
      <scope>test</scope>
    </dependency>
    <!-- A REST catalog. -->
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-core</artifactId>
      <version>${iceberg.version}</version>
      <classifier>tests</classifier>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty.ee10</groupId>
      <artifactId>jetty-ee10-servlet</artifactId>
      <version>12.1.15</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>java</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Most statements here are too small for a second thread, so two processes share the classes. -->
          <forkCount>2</forkCount>
          <systemPropertyVariables>
            <profile>${profile}</profile>
            <growler.addons>${project.basedir}/../../addons/target</growler.addons>
            <!-- Java's HTTP server would otherwise hold each answer's body back for 40 ms. -->
            <sun.net.httpserver.nodelay>true</sun.net.httpserver.nodelay>
            <!-- Only for the classes that ask. The longest would otherwise leave a core idle at the end. -->
            <junit.jupiter.execution.parallel.enabled>true</junit.jupiter.execution.parallel.enabled>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Adds the long tests, and those that need other engines and fail without them. See docs/interoperability.md. -->
    <profile>
      <id>peers</id>
      <properties>
        <excludedGroups>slow</excludedGroups>
      </properties>
      <dependencies>
        <!-- Only so that they are built first: each runs in a process of its own. -->
        <dependency>
          <groupId>dev.growler</groupId>
          <artifactId>growler-hive-peer</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>dev.growler</groupId>
          <artifactId>growler-kafka-peer</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>dev.growler</groupId>
          <artifactId>growler-spark-peer</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>dev.growler</groupId>
          <artifactId>growler-trino-peer</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
    <!-- With peers, adds what CI has no time for: the slow tests, and every script under every profile and on Spark. -->
    <profile>
      <id>thorough</id>
      <properties>
        <excludedGroups/>
        <profile>all</profile>
      </properties>
    </profile>
  </profiles>
</project>
