<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.orca</groupId>
    <artifactId>orca</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>bench-ycsb</artifactId>
  <description>YCSB binding, comparisons and reports.</description>

  <dependencies>
    <dependency>
      <groupId>dev.orca</groupId>
      <artifactId>local-ensemble</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.orca</groupId>
      <artifactId>zookeeper-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.orca</groupId>
      <artifactId>zookeeper-query</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>site.ycsb</groupId>
      <artifactId>core</artifactId>
      <version>0.17.0</version>
      <exclusions>
        <!-- Long unmaintained, and needed only by YCSB's JSON exporters. -->
        <exclusion>
          <groupId>org.codehaus.jackson</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-http2</artifactId>
      <!-- ZooKeeper's own version of Netty. -->
      <version>4.1.137.Final</version>
    </dependency>
    <dependency>
      <groupId>org.apache.curator</groupId>
      <artifactId>curator-recipes</artifactId>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>
</project>
