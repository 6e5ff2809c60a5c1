package dev.orca.simulator.load;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Applies the rules and the small sizes to one class. */
final class Rewriter extends ClassVisitor {
    private static final Handle LINK_TWISTS = new Handle(
            Opcodes.H_INVOKESTATIC,
            "dev/orca/simulator/plant/Call",
            "link",
            MethodType.methodType(
                            CallSite.class,
                            MethodHandles.Lookup.class,
                            String.class,
                            MethodType.class,
                            MethodHandle.class,
                            Object[].class)
                    .toMethodDescriptorString(),
            false);

    private final Map<String, List<Rule>> rulesByCall;
    private final Consumer<Object> onUse;
    private final String className;
    private final List<SmallSizes.Size> sizes;

    private Rewriter(ClassWriter out, String name, Map<String, List<Rule>> rulesByCall, Consumer<Object> onUse) {
        super(Opcodes.ASM9, out);
        this.rulesByCall = rulesByCall;
        this.onUse = onUse;
        this.className = simpleName(name);
        this.sizes = SmallSizes.ALL.stream()
                .filter(size -> name.startsWith(size.in()))
                .toList();
    }

    /** @param onUse hears of each rule and size that applies */
    static byte[] rewrite(byte[] shipped, Map<String, List<Rule>> rulesByCall, Consumer<Object> onUse) {
        ClassReader reader = new ClassReader(shipped);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        reader.accept(new Rewriter(writer, reader.getClassName(), rulesByCall, onUse), 0);
        return writer.toByteArray();
    }

    private static String simpleName(String internalName) {
        return internalName.substring(internalName.lastIndexOf('/') + 1);
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String type, @Nullable String generic, String @Nullable [] thrown) {
        return new Calls(super.visitMethod(access, name, type, generic, thrown), name);
    }

    private final class Calls extends MethodVisitor {
        private final String method;
        private boolean dropDup;

        Calls(MethodVisitor out, String method) {
            super(Opcodes.ASM9, out);
            this.method = method;
        }

        private List<Rule> rulesFor(String owner, String name) {
            return Stream.of(simpleName(owner), "*")
                    .flatMap(type -> rulesByCall.getOrDefault(type + "." + name, List.of()).stream())
                    .filter(rule -> rule.appliesIn(className, method))
                    .toList();
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            dropDup = opcode == Opcodes.NEW && !rulesFor(type, "new").isEmpty();
            if (!dropDup) {
                super.visitTypeInsn(opcode, type);
            }
        }

        @Override
        public void visitInsn(int opcode) {
            if (!dropDup) {
                super.visitInsn(opcode);
            }
            dropDup = false;
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean onInterface) {
            boolean constructs = name.equals("<init>");
            boolean hasReceiver = opcode != Opcodes.INVOKESTATIC && !constructs;
            Handle standIn = null;
            List<Object> twists = new ArrayList<>();
            for (Rule rule : rulesFor(owner, constructs ? "new" : name)) {
                if (rule.bug() != null) {
                    twists.addAll(List.of(rule.bug(), rule.target()));
                    onUse.accept(rule);
                } else if (rule.takesArgumentsOf(type, hasReceiver)) {
                    standIn = rule.target();
                    onUse.accept(rule);
                }
            }
            if (!twists.isEmpty()) {
                int kind = !hasReceiver
                        ? Opcodes.H_INVOKESTATIC
                        : onInterface ? Opcodes.H_INVOKEINTERFACE : Opcodes.H_INVOKEVIRTUAL;
                twists.add(0, standIn != null ? standIn : new Handle(kind, owner, name, type, onInterface));
                String taking =
                        hasReceiver ? "(" + Type.getObjectType(owner).getDescriptor() + type.substring(1) : type;
                super.visitInvokeDynamicInsn(
                        name, standIn != null ? standIn.getDesc() : taking, LINK_TWISTS, twists.toArray());
            } else if (standIn != null) {
                super.visitMethodInsn(
                        Opcodes.INVOKESTATIC, standIn.getOwner(), standIn.getName(), standIn.getDesc(), false);
            } else {
                super.visitMethodInsn(opcode, owner, name, type, onInterface);
            }
        }

        /** A reference such as {@code System::nanoTime} is no call, and would reach the real thing. */
        @Override
        public void visitInvokeDynamicInsn(String name, String type, Handle linker, Object... arguments) {
            Object[] led = arguments.clone();
            for (int i = 0; i < led.length; i++) {
                if (led[i] instanceof Handle target && target.getTag() == Opcodes.H_INVOKESTATIC) {
                    led[i] = standInFor(target);
                }
            }
            super.visitInvokeDynamicInsn(name, type, linker, led);
        }

        private Handle standInFor(Handle target) {
            return rulesFor(target.getOwner(), target.getName()).stream()
                    .filter(rule -> rule.bug() == null && rule.takesArgumentsOf(target.getDesc(), false))
                    .map(Rule::target)
                    .findFirst()
                    .orElse(target);
        }

        @Override
        public void visitIntInsn(int opcode, int operand) {
            super.visitIntInsn(opcode, opcode == Opcodes.SIPUSH ? (int) small(operand) : operand);
        }

        @Override
        public void visitLdcInsn(Object value) {
            if (value instanceof Integer number) {
                super.visitLdcInsn((int) small(number));
            } else if (value instanceof Long number) {
                super.visitLdcInsn(small(number));
            } else {
                super.visitLdcInsn(value);
            }
        }

        private long small(long constant) {
            for (SmallSizes.Size size : sizes) {
                if (size.shipped() == constant) {
                    onUse.accept(size);
                    return size.small();
                }
            }
            return constant;
        }
    }
}
