package dev.orca.simulator.load;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * One {@link StandsIn} or {@link Twist}.
 *
 * @param call the called method's class and name
 * @param in the caller's class, and perhaps its method; or empty
 * @param bug null for a stand-in
 */
record Rule(String call, String in, Handle target, @Nullable String bug) {
    /** Read from the class file, since loading the class would load those that it is about. */
    static List<Rule> declaredIn(byte[] classFile) {
        List<Rule> rules = new ArrayList<>();
        ClassReader reader = new ClassReader(classFile);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access,
                            String name,
                            String type,
                            @Nullable String generic,
                            String @Nullable [] thrown) {
                        return annotationsOf(
                                new Handle(Opcodes.H_INVOKESTATIC, reader.getClassName(), name, type, false), rules);
                    }
                },
                ClassReader.SKIP_CODE);
        return rules;
    }

    private static MethodVisitor annotationsOf(Handle target, List<Rule> rules) {
        return new MethodVisitor(Opcodes.ASM9) {
            @Override
            public AnnotationVisitor visitAnnotation(String annotation, boolean visible) {
                Map<String, String> values = new HashMap<>();
                return new AnnotationVisitor(Opcodes.ASM9) {
                    @Override
                    public void visit(String name, Object value) {
                        values.put(name, value.toString());
                    }

                    @Override
                    public void visitEnum(String name, String type, String value) {
                        values.put(name, value);
                    }

                    @Override
                    public void visitEnd() {
                        String call = values.get(annotation.equals(Type.getDescriptor(Twist.class)) ? "call" : "value");
                        if (call != null) {
                            rules.add(new Rule(call, values.getOrDefault("in", ""), target, values.get("bug")));
                        }
                    }
                };
            }
        };
    }

    /** A method's lambdas count as that method, and a class's inner classes as that class. */
    boolean appliesIn(String className, String method) {
        int dot = in.indexOf('.');
        String wantedClass = dot < 0 ? in : in.substring(0, dot);
        String wantedMethod = in.substring(dot + 1);
        return in.isEmpty()
                || ((className.equals(wantedClass) || className.startsWith(wantedClass + "$"))
                        && (dot < 0
                                || method.equals(wantedMethod)
                                || method.startsWith("lambda$" + wantedMethod + "$")));
    }

    boolean takesArgumentsOf(String descriptor, boolean hasReceiver) {
        List<Type> own = List.of(Type.getArgumentTypes(target.getDesc()));
        int receivers = hasReceiver ? 1 : 0;
        return own.size() >= receivers
                && own.subList(receivers, own.size()).equals(List.of(Type.getArgumentTypes(descriptor)));
    }
}
