package dev.orca.simulator.load;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * This static method is called in the place of another. It takes the same arguments, after the receiver if there is one.
 */
@Target(ElementType.METHOD)
public @interface StandsIn {
    /** As in {@code System.nanoTime}, {@code Timer.new} or, for any class, {@code *.registerJMX}. */
    String value();

    /** Only calls in this class, or in this method of it, as in {@code Patrol.makeOnWorker}. */
    String in() default "";
}
