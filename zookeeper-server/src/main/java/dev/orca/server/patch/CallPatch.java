package dev.orca.server.patch;

import java.util.concurrent.atomic.AtomicInteger;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** A change to one call in a method of ZooKeeper's. Class names are in the JVM's form, with slashes. */
sealed interface CallPatch {
    /** Wraps a method's visitor, and counts each call that it changes. */
    MethodVisitor apply(MethodVisitor method, AtomicInteger changed);

    /** The patched class's superclass, given the one that it has. */
    default String superclass(String current) {
        return current;
    }

    /** The modifiers of one of the patched class's fields, given those that it has. */
    default int fieldAccess(String field, int current) {
        return current;
    }

    /** Makes a field no longer final. What it counts is the constructor's assignment. */
    record Unfinal(String name) implements CallPatch {
        @Override
        public MethodVisitor apply(MethodVisitor method, AtomicInteger changed) {
            return new MethodVisitor(OpenedClassReader.ASM_API, method) {
                @Override
                public void visitFieldInsn(int opcode, String owner, String field, String type) {
                    changed.addAndGet(opcode == Opcodes.PUTFIELD && field.equals(name) ? 1 : 0);
                    super.visitFieldInsn(opcode, owner, field, type);
                }
            };
        }

        @Override
        public int fieldAccess(String field, int current) {
            return field.equals(name) ? current & ~Opcodes.ACC_FINAL : current;
        }
    }

    /** Replaces a small number that the method's code names. */
    record Constant(int original, int replacement) implements CallPatch {
        @Override
        public MethodVisitor apply(MethodVisitor method, AtomicInteger changed) {
            return new MethodVisitor(OpenedClassReader.ASM_API, method) {
                @Override
                public void visitIntInsn(int opcode, int operand) {
                    if (opcode == Opcodes.BIPUSH && operand == original) {
                        changed.incrementAndGet();
                        super.visitLdcInsn(replacement);
                    } else {
                        super.visitIntInsn(opcode, operand);
                    }
                }
            };
        }
    }

    /** Puts a subclass of ours between a class and its superclass. The call that changes is in the constructor. */
    record Extend(String original, String subclass) implements CallPatch {
        @Override
        public MethodVisitor apply(MethodVisitor method, AtomicInteger changed) {
            return new Construct(original, subclass).apply(method, changed);
        }

        @Override
        public String superclass(String current) {
            return current.equals(original) ? subclass : current;
        }
    }

    /** Makes a subclass whose constructor takes the same arguments. */
    record Construct(String original, String subclass) implements CallPatch {
        @Override
        public MethodVisitor apply(MethodVisitor method, AtomicInteger changed) {
            return new MethodVisitor(OpenedClassReader.ASM_API, method) {
                @Override
                public void visitTypeInsn(int opcode, String type) {
                    super.visitTypeInsn(opcode, opcode == Opcodes.NEW && type.equals(original) ? subclass : type);
                }

                @Override
                public void visitMethodInsn(int opcode, String owner, String name, String type, boolean onInterface) {
                    boolean match = owner.equals(original) && name.equals("<init>");
                    changed.addAndGet(match ? 1 : 0);
                    super.visitMethodInsn(opcode, match ? subclass : owner, name, type, onInterface);
                }
            };
        }
    }

    /** One of the patched method's variables. */
    record Variable(int slot, String descriptor) {
        /** Makes it the last argument of the call that follows, and returns that call's new descriptor. */
        String passTo(String call, MethodVisitor method) {
            method.visitVarInsn(Opcodes.ALOAD, slot);
            return call.replace(")", descriptor + ")");
        }
    }

    /**
     * Calls a static factory with the constructor's arguments.
     *
     * @param passed to pass as the last argument; or null
     */
    record Factory(
            String original,
            String factoryClass,
            String factory,
            @Nullable Variable passed) implements CallPatch {
        Factory(String original, String factoryClass, String factory) {
            this(original, factoryClass, factory, null);
        }

        @Override
        public MethodVisitor apply(MethodVisitor method, AtomicInteger changed) {
            return new MethodVisitor(OpenedClassReader.ASM_API, method) {
                private boolean skipDup;

                @Override
                public void visitTypeInsn(int opcode, String type) {
                    skipDup = opcode == Opcodes.NEW && type.equals(original);
                    if (!skipDup) {
                        super.visitTypeInsn(opcode, type);
                    }
                }

                @Override
                public void visitInsn(int opcode) {
                    if (!skipDup || opcode != Opcodes.DUP) {
                        super.visitInsn(opcode);
                    }
                    skipDup = false;
                }

                @Override
                public void visitMethodInsn(int opcode, String owner, String name, String type, boolean onInterface) {
                    if (owner.equals(original) && name.equals("<init>")) {
                        changed.incrementAndGet();
                        String returning = type.replace(")V", ")L" + original + ";");
                        if (passed != null) {
                            returning = passed.passTo(returning, method);
                        }
                        super.visitMethodInsn(Opcodes.INVOKESTATIC, factoryClass, factory, returning, false);
                    } else {
                        super.visitMethodInsn(opcode, owner, name, type, onInterface);
                    }
                }
            };
        }
    }

    /**
     * Calls a static method in place of an object's, with that object as the first argument.
     *
     * @param call the original's name and the start of its descriptor
     * @param passed to pass as the last argument; or null
     */
    record Intercept(
            String call,
            String targetClass,
            String target,
            @Nullable Variable passed) implements CallPatch {
        Intercept(String call, String targetClass, String target) {
            this(call, targetClass, target, null);
        }

        @Override
        public MethodVisitor apply(MethodVisitor method, AtomicInteger changed) {
            return new MethodVisitor(OpenedClassReader.ASM_API, method) {
                @Override
                public void visitMethodInsn(int opcode, String owner, String name, String type, boolean onInterface) {
                    if (opcode == Opcodes.INVOKESTATIC || !(name + type).startsWith(call)) {
                        super.visitMethodInsn(opcode, owner, name, type, onInterface);
                        return;
                    }
                    changed.incrementAndGet();
                    String descriptor = "(L" + owner + ";" + type.substring(1);
                    if (passed != null) {
                        descriptor = passed.passTo(descriptor, method);
                    }
                    super.visitMethodInsn(Opcodes.INVOKESTATIC, targetClass, target, descriptor, false);
                }
            };
        }
    }

    /**
     * Calls another static method with the same arguments.
     *
     * @param call the original's name and the start of its descriptor, such as {@code getProperty(Ljava}
     * @param passed the descriptor of the patched method's first variable, to pass that as the last argument; or empty
     */
    record Redirect(String call, String targetClass, String target, boolean targetIsInterface, String passed)
            implements CallPatch {
        @Override
        public MethodVisitor apply(MethodVisitor method, AtomicInteger changed) {
            return new MethodVisitor(OpenedClassReader.ASM_API, method) {
                @Override
                public void visitMethodInsn(int opcode, String owner, String name, String type, boolean onInterface) {
                    if (opcode != Opcodes.INVOKESTATIC || !(name + type).startsWith(call)) {
                        super.visitMethodInsn(opcode, owner, name, type, onInterface);
                        return;
                    }
                    changed.incrementAndGet();
                    if (!passed.isEmpty()) {
                        super.visitVarInsn(Opcodes.ALOAD, 0);
                    }
                    String descriptor = type.replace(")", passed + ")");
                    super.visitMethodInsn(opcode, targetClass, target, descriptor, targetIsInterface);
                }
            };
        }
    }
}
