<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.qwp</groupId>
    <artifactId>qwp-e2e-tests</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>qwp-testkit</artifactId>
  <name>QWP test fixtures</name>

  <properties>
    <!-- Off the class path of tests, where its libraries would meet Flink's and Beam's. -->
    <testcontainers.scope>provided</testcontainers.scope>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.qwp</groupId>
      <artifactId>qwp-test-server</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers</artifactId>
      <version>2.0.5</version>
      <scope>${testcontainers.scope}</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>outside-server</id>
      <activation>
        <property>
          <name>qwp.test.server</name>
        </property>
      </activation>
      <properties>
        <testcontainers.scope>compile</testcontainers.scope>
      </properties>
    </profile>
  </profiles>
</project>
