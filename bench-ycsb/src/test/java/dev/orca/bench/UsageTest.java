package dev.orca.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --modes cadd                                 | unknown mode 'cadd'
            --baselines fast                             | unknown baseline 'fast'
            --modes none --baselines none                | nothing to measure
            --workloads G                                | neither a workload
            --measure speed                              | cannot measure 'speed'
            --down 3                                     | --down must be from 0 to 2
            --down 1 --measure failover                  | none down
            --value-bytes 2000000                        | --value-bytes must be
            --records 100000000 --value-bytes 500000     | do not fit
            --in-flight 1000 --value-bytes 500000        | 256 MB at most
            --workloads E --value-bytes 500000           | the longest scan
            --duration 0                                 | more than 0
            --zoo-cfg snapCount                          | KEY=VALUE
            --zoo-cfg forceSync=no                       | would change what is compared
            --html no/such/folder/r.html                 | cannot write
            --svg target/chart.svg --rate 100            | closed loop
            --from no-such.json                          | no-such.json
            --connect 127.0.0.1:port                     | host:port
            --connect 127.0.0.1:port --servers 3         | no meaning with --connect
            --connect 127.0.0.1:port --measure failover  | only throughput
            query --parts speed                          | unknown part 'speed'
            scale --learners 10,2000                     | --learners must be from 1 to 1000
            scale --learners 1000 --sessions-each 300    | --sessions-each must be from 1 to 200
            scale --systems etcd                         | unknown system 'etcd'
            scale --html no/such/folder/r.html           | cannot write
            witness --parts speed                        | unknown part 'speed'
            witness --mode fast                          | unknown mode 'fast'
            witness --znodes 10                          | --znodes must be
            query --jobs 10                              | --jobs must be
            query --duration 0                           | more than 0
            """)
    void badUsageGetsOneLineBeforeAnythingStarts(String arguments, String cause) {
        Bench bench = Bench.run(arguments.contains("--connect") ? arguments : "--no-etcd " + arguments);
        assertThat(bench.exitCode()).isEqualTo(2);
        assertThat(bench.err()).contains(cause).hasLineCount(1);
        assertThat(bench.out()).isEmpty();
    }
}
