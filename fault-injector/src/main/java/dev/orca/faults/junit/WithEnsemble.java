package dev.orca.faults.junit;

import dev.orca.ensemble.Ensemble;
import dev.orca.ensemble.Fault;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test a fresh, serving {@link Ensemble} of real processes, as a parameter of the test and of its
 * {@code @BeforeEach} and {@code @AfterEach} methods. On a method, it overrides the one on the class.
 *
 * <p>The servers and their files are gone after the test. If it fails, the end of each server's log is printed first.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(EnsembleExtension.class)
public @interface WithEnsemble {
    /** An Orca mode, or {@code zookeeper} or {@code zookeeper-nosync} for upstream. */
    String mode() default "cad";

    int servers() default 3;

    /** The faults that the test uses besides stopping, killing and pausing. It is skipped where one is unavailable. */
    Fault[] allow() default {};

    /** Further zoo.cfg lines, as {@code key=value}. */
    String[] config() default {};
}
