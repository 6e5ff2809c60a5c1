package dev.orca.simulator.load;

import dev.orca.simulator.story.Bug;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** While its bug is planted, this static method is given the call, and its result stands for the call's. */
@Target(ElementType.METHOD)
public @interface Twist {
    Bug bug();

    /** As {@link StandsIn#in}. */
    String in();

    /** As {@link StandsIn#value}. */
    String call();
}
