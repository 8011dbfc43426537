<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.qwp</groupId>
    <artifactId>qwp-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>qwp-e2e-tests</artifactId>
  <name>QWP end-to-end tests</name>
  <packaging>pom</packaging>

  <!-- Nothing below this folder is released. -->
  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
  </properties>

  <modules>
    <module>server</module>
    <module>testkit</module>
    <module>suites</module>
    <module>examples</module>
    <module>benchmarks</module>
  </modules>
</project>
