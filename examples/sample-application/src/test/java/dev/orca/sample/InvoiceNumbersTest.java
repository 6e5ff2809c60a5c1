package dev.orca.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Fault;
import dev.orca.faults.junit.WithEnsemble;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;

@WithEnsemble(mode = "cad", allow = Fault.POWER_CUT)
class InvoiceNumbersTest {
    @Test
    void noNumberRepeatsAfterEveryServerLosesPower(Ensemble ensemble) throws Exception {
        long before;
        try (ZooKeeper client = ensemble.connect()) {
            before = new InvoiceNumbers(client).next();
            ensemble.powerCut(ensemble.servers());
        }

        ensemble.start();

        try (ZooKeeper client = ensemble.connect()) {
            assertThat(new InvoiceNumbers(client).next()).isGreaterThan(before);
        }
    }
}
