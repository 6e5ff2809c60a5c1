package dev.orca.faults.junit;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.EnsembleBuilder;
import dev.orca.ensemble.Fault;
import dev.orca.ensemble.Flavor;
import dev.orca.ensemble.Server;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** Carries out {@link WithEnsemble}. */
final class EnsembleExtension implements BeforeEachCallback, AfterEachCallback, ParameterResolver {
    private static final int LOG_LINES = 40;

    @Override
    public void beforeEach(ExtensionContext context) {
        WithEnsemble wanted = nearest(context);
        Flavor flavor = Flavor.named(wanted.mode());
        EnsembleBuilder builder =
                Ensemble.builder().flavor(flavor).voters(wanted.servers()).allow(wanted.allow());
        for (Fault fault : wanted.allow()) {
            Assumptions.assumeTrue(fault.isAvailable(), fault + " is not available on this machine");
        }
        for (String line : wanted.config()) {
            int equals = line.indexOf('=');
            if (equals < 1) {
                throw new ExtensionConfigurationException("config takes key=value, not '" + line + "'");
            }
            builder.config(
                    line.substring(0, equals).strip(),
                    line.substring(equals + 1).strip());
        }
        Ensemble ensemble = builder.start();
        store(context).put(Ensemble.class, ensemble);
        flavor.mode().ifPresent(ensemble::awaitMode);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        try (Ensemble ensemble = store(context).remove(Ensemble.class, Ensemble.class)) {
            if (ensemble != null && context.getExecutionException().isPresent()) {
                ensemble.servers().forEach(EnsembleExtension::printLog);
            }
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Ensemble.class;
    }

    @Override
    public Ensemble resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Ensemble ensemble = store(context).get(Ensemble.class, Ensemble.class);
        if (ensemble == null) {
            throw new ParameterResolutionException(
                    "each test has its own ensemble, so only @Test, @BeforeEach and @AfterEach methods can take one");
        }
        return ensemble;
    }

    private static WithEnsemble nearest(ExtensionContext context) {
        Optional<WithEnsemble> own = AnnotationSupport.findAnnotation(context.getElement(), WithEnsemble.class);
        return own.orElseGet(() -> nearest(context.getParent().orElseThrow()));
    }

    private static ExtensionContext.Store store(ExtensionContext context) {
        return context.getStore(ExtensionContext.Namespace.create(EnsembleExtension.class));
    }

    private static void printLog(Server server) {
        List<String> lines = server.log().lines().toList();
        System.err.println("The end of the log of " + server + ":");
        lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size()).forEach(System.err::println);
    }
}
