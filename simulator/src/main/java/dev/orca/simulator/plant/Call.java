package dev.orca.simulator.plant;

import dev.orca.simulator.load.Twist;
import dev.orca.simulator.machine.Scene;
import dev.orca.simulator.story.Bug;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** One call that a {@link Twist} has caught. */
public final class Call {
    private final MethodHandle original;
    private final Object[] arguments;

    Call(MethodHandle original, Object[] arguments) {
        this.original = original;
        this.arguments = arguments;
    }

    /** Links a call site. The twists are the name of a bug and its method, for each that applies there. */
    public static CallSite link(
            MethodHandles.Lookup caller, String name, MethodType type, MethodHandle original, Object... twists)
            throws ReflectiveOperationException {
        MethodHandles.Lookup own = MethodHandles.lookup();
        MethodHandle plain = original.asFixedArity().asType(type);
        MethodHandle isPlanted =
                own.findStatic(Call.class, "isPlanted", MethodType.methodType(boolean.class, Bug.class));
        MethodHandle caught = own.findConstructor(
                        Call.class, MethodType.methodType(void.class, MethodHandle.class, Object[].class))
                .bindTo(plain.asType(type.generic()).asSpreader(Object[].class, type.parameterCount()))
                .asCollector(Object[].class, type.parameterCount());
        MethodHandle target = plain;
        for (int i = 0; i < twists.length; i += 2) {
            MethodHandle twisted = MethodHandles.filterReturnValue(caught, (MethodHandle) twists[i + 1])
                    .asType(type);
            target = MethodHandles.guardWithTest(isPlanted.bindTo(Bug.valueOf((String) twists[i])), twisted, target);
        }
        return new ConstantCallSite(target);
    }

    static boolean isPlanted(Bug bug) {
        return Scene.current().bug() == bug;
    }

    /** The receiver, if there is one, is the first. */
    <T> T argument(int index, Class<T> type) {
        return type.cast(arguments[index]);
    }

    Call with(int index, Object argument) {
        arguments[index] = argument;
        return this;
    }

    /** Makes the call after all. */
    <T> T proceed(Class<T> result) throws Throwable {
        return result.cast((Object) original.invokeExact(arguments));
    }
}
