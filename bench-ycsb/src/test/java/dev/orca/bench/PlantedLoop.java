package dev.orca.bench;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** An agent that makes a leader visit every pair of its learners at each half tick. */
public final class PlantedLoop extends ClassVisitor implements ClassFileTransformer {
    private static final String LEADING = "dev/orca/core/lead/Leading";
    private static final String SELF = Type.getInternalName(PlantedLoop.class);
    private static final long NANOS_FOR_A_PAIR = 8000;

    private PlantedLoop(ClassVisitor next) {
        super(Opcodes.ASM9, next);
    }

    static Path writeAgent(Path jar) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", PlantedLoop.class.getName());
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream self = PlantedLoop.class.getResourceAsStream("/" + SELF + ".class")) {
            out.putNextEntry(new JarEntry(SELF + ".class"));
            self.transferTo(out);
        }
        return jar;
    }

    public static void premain(String arguments, Instrumentation instrumentation) {
        instrumentation.addTransformer(new PlantedLoop(null));
    }

    public static void visitPairs(List<?> learners) {
        for (int pair = 0; pair < learners.size() * learners.size(); pair++) {
            for (long start = System.nanoTime(); System.nanoTime() - start < NANOS_FOR_A_PAIR; ) {
                Thread.onSpinWait();
            }
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] original) {
        if (!LEADING.equals(name)) {
            return null;
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(original).accept(new PlantedLoop(writer), 0);
        return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] exceptions) {
        MethodVisitor method = super.visitMethod(access, name, type, signature, exceptions);
        if (name.equals("halfTick")) {
            method.visitVarInsn(Opcodes.ALOAD, 0);
            method.visitFieldInsn(Opcodes.GETFIELD, LEADING, "live", "Ljava/util/List;");
            method.visitMethodInsn(Opcodes.INVOKESTATIC, SELF, "visitPairs", "(Ljava/util/List;)V", false);
        }
        return method;
    }
}
