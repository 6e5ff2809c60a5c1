<?xml version="1.0" encoding="UTF-8"?>
<!-- Logs to the console, or with -Dzookeeper.log.to=file (as `zkServer.sh start` passes) to at most 20 files. -->
<Configuration status="warn" shutdownHook="disable">
  <Properties>
    <!-- Line breaks are escaped, so that a client's text cannot pose as a log line. -->
    <Property name="layout">%d{DEFAULT} [myid:%X{myid}] %-5p [%t] %c{1} - %enc{%m}{CRLF}%n</Property>
    <Property name="file">${sys:zookeeper.log.dir:-.}/${sys:zookeeper.log.file:-zookeeper.log}</Property>
  </Properties>
  <Appenders>
    <Select>
      <SystemPropertyArbiter propertyName="zookeeper.log.to" propertyValue="file">
        <RollingFile name="main" fileName="${file}" filePattern="${file}.%i">
          <PatternLayout pattern="${layout}"/>
          <SizeBasedTriggeringPolicy size="64 MB"/>
          <DefaultRolloverStrategy max="19" fileIndex="min"/>
        </RollingFile>
      </SystemPropertyArbiter>
      <DefaultArbiter>
        <Console name="main">
          <PatternLayout pattern="${layout}"/>
        </Console>
      </DefaultArbiter>
    </Select>
  </Appenders>
  <Loggers>
    <Root level="${sys:zookeeper.log.threshold:-INFO}">
      <AppenderRef ref="main"/>
    </Root>
  </Loggers>
</Configuration>
