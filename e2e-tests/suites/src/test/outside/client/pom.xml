<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>outside</groupId>
  <artifactId>client</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.qwp</groupId>
      <artifactId>${qwp.artifact}</artifactId>
      <version>${qwp.version}</version>
    </dependency>
    <!-- What Flink 1.20's Kafka connector brings. It takes the place of the client's own. -->
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
      <version>1.5.2-1</version>
    </dependency>
  </dependencies>
</project>
