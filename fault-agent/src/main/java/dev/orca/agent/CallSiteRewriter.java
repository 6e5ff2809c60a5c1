package dev.orca.agent;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Points calls of the JDK's disk, clock and connect methods at the static methods of the same name in our hooks. */
final class CallSiteRewriter implements ClassFileTransformer {
    private static final String FILE_CHANNEL = "java/nio/channels/FileChannel";
    private static final String FILE_STREAM = "java/io/FileOutputStream";
    private static final String FAULTY_FILE_STREAM = "dev/orca/agent/FaultyFileOutputStream";
    private static final String DISK = "dev/orca/agent/DiskHooks";
    private static final String NETWORK = "dev/orca/agent/NetworkHooks";
    private static final String MANAGEMENT = "dev/orca/agent/ManagementHooks";
    private static final int METHOD_REFERENCE_TAG = 10;

    /** By owner, name and descriptor of the original. Filled by the constructor, like the next field. */
    private final Map<String, Handle> replacements = new HashMap<>();

    private final Set<String> owners = new HashSet<>();

    CallSiteRewriter(Predicate<Hook> wanted, boolean withManagement) {
        if (wanted.test(Hook.FORCE)) {
            redirect(FILE_CHANNEL, "force", "(Z)V", DISK);
            redirect("java/io/FileDescriptor", "sync", "()V", DISK);
        }
        if (wanted.test(Hook.WRITE)) {
            redirect(FILE_CHANNEL, "write", "(Ljava/nio/ByteBuffer;)I", DISK);
            redirect(FILE_CHANNEL, "write", "(Ljava/nio/ByteBuffer;J)I", DISK);
            redirect(FILE_CHANNEL, "write", "([Ljava/nio/ByteBuffer;)J", DISK);
            redirect(FILE_CHANNEL, "write", "([Ljava/nio/ByteBuffer;II)J", DISK);
            owners.add(FILE_STREAM);
        }
        if (wanted.test(Hook.CONNECT)) {
            redirect("java/net/Socket", "connect", "(Ljava/net/SocketAddress;)V", NETWORK);
            redirect("java/net/Socket", "connect", "(Ljava/net/SocketAddress;I)V", NETWORK);
            redirect("java/nio/channels/SocketChannel", "connect", "(Ljava/net/SocketAddress;)Z", NETWORK);
        }
        if (wanted.test(Hook.CLOCK)) {
            add("java/lang/System", "nanoTime", "()J", "dev/orca/agent/ClockHooks", "()J");
        }
        if (withManagement) {
            String type = "()Ljavax/management/MBeanServer;";
            add("java/lang/management/ManagementFactory", "getPlatformMBeanServer", type, MANAGEMENT, type);
        }
    }

    /** The hook of an instance method takes the receiver first. */
    private void redirect(String owner, String name, String descriptor, String hooks) {
        add(owner, name, descriptor, hooks, "(L" + owner + ";" + descriptor.substring(1));
    }

    private void add(String owner, String name, String descriptor, String hooks, String hookDescriptor) {
        owners.add(owner);
        replacements.put(
                key(owner, name, descriptor), new Handle(Opcodes.H_INVOKESTATIC, hooks, name, hookDescriptor, false));
    }

    private static String key(String owner, String name, String descriptor) {
        return owner + "." + name + descriptor;
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        if (name == null || !belongsToServer(name)) {
            return null;
        }
        try {
            return rewriteIfHooked(bytes);
        } catch (RuntimeException e) {
            // The JVM would swallow this, and the server would run on with no faults and pass every test.
            System.err.println("ERROR the fault agent cannot rewrite " + name + ": " + e);
            Runtime.getRuntime().halt(1);
            throw e;
        }
    }

    byte @Nullable [] rewriteIfHooked(byte[] bytes) {
        ClassReader reader = new ClassReader(bytes);
        return callsHookedMethod(reader) ? rewrite(reader) : null;
    }

    static boolean belongsToServer(String name) {
        return name.startsWith("org/apache/zookeeper/")
                || (name.startsWith("dev/orca/") && !name.startsWith("dev/orca/agent/"));
    }

    /** Looks only at the constant pool, so that most classes are never parsed. */
    private boolean callsHookedMethod(ClassReader reader) {
        char[] scratch = new char[reader.getMaxStringLength()];
        for (int index = 1; index < reader.getItemCount(); index++) {
            int item = reader.getItem(index);
            if (item == 0 || reader.readByte(item - 1) != METHOD_REFERENCE_TAG) {
                continue;
            }
            String owner = reader.readClass(item, scratch);
            if (owners.contains(owner)) {
                int signature = reader.getItem(reader.readUnsignedShort(item + 2));
                String key = key(owner, reader.readUTF8(signature, scratch), reader.readUTF8(signature + 2, scratch));
                if (owner.equals(FILE_STREAM) || replacements.containsKey(key)) {
                    return true;
                }
            }
        }
        return false;
    }

    private byte[] rewrite(ClassReader reader) {
        boolean replaceStreams = owners.contains(FILE_STREAM) && !FILE_STREAM.equals(reader.getSuperName());
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String descriptor, String signature, String[] exceptions) {
                        return new Calls(
                                super.visitMethod(access, name, descriptor, signature, exceptions), replaceStreams);
                    }
                },
                0);
        return writer.toByteArray();
    }

    private final class Calls extends MethodVisitor {
        private final boolean replaceStreams;

        Calls(MethodVisitor next, boolean replaceStreams) {
            super(Opcodes.ASM9, next);
            this.replaceStreams = replaceStreams;
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            super.visitTypeInsn(opcode, opcode == Opcodes.NEW ? constructed(type) : type);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            Handle hook = opcode == Opcodes.INVOKESPECIAL ? null : replacements.get(key(owner, name, descriptor));
            if (hook != null) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, hook.getOwner(), name, hook.getDesc(), false);
            } else {
                String target = name.equals("<init>") ? constructed(owner) : owner;
                super.visitMethodInsn(opcode, target, name, descriptor, isInterface);
            }
        }

        /** Method references, such as {@code System::nanoTime}. */
        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            Object[] rewritten = arguments.clone();
            for (int i = 0; i < rewritten.length; i++) {
                if (rewritten[i] instanceof Handle method) {
                    rewritten[i] = replacements.getOrDefault(
                            key(method.getOwner(), method.getName(), method.getDesc()), method);
                }
            }
            super.visitInvokeDynamicInsn(name, descriptor, bootstrap, rewritten);
        }

        private String constructed(String type) {
            return replaceStreams && type.equals(FILE_STREAM) ? FAULTY_FILE_STREAM : type;
        }
    }
}
