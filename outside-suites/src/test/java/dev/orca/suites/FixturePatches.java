package dev.orca.suites;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipFile;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.apache.zookeeper.test.ClientBase;

/**
 * Some fixtures of ZooKeeper's tests construct {@code QuorumPeer} themselves, so their tests would pass without ever
 * reaching Orca. This makes copies of them that call {@code FixturePeers} instead.
 */
public final class FixturePatches extends ClassVisitor {
    private static final String PEER = "org/apache/zookeeper/server/quorum/QuorumPeer";
    private static final String FACTORY = "org/apache/zookeeper/server/quorum/FixturePeers";
    private static final List<String> FIXTURES =
            List.of("QuorumBase", "QuorumUtil", "QuorumBaseOracle_2Nodes", "HierarchicalQuorumTest");

    private int changed;

    private FixturePatches(ClassVisitor next) {
        super(Opcodes.ASM9, next);
    }

    /** Writes the copies under the folder that is the only argument. */
    public static void main(String[] arguments) throws IOException, URISyntaxException {
        Path jar = Path.of(ClientBase.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try (ZipFile tests = new ZipFile(jar.toFile())) {
            for (String fixture : FIXTURES) {
                String entry = "org/apache/zookeeper/test/" + fixture + ".class";
                ClassWriter copy = new ClassWriter(ClassWriter.COMPUTE_MAXS);
                FixturePatches patches = new FixturePatches(copy);
                new ClassReader(tests.getInputStream(tests.getEntry(entry))).accept(patches, 0);
                if (patches.changed == 0) {
                    throw new IllegalStateException(fixture + " no longer constructs a peer");
                }
                Path file = Path.of(arguments[0], entry);
                Files.createDirectories(file.getParent());
                Files.write(file, copy.toByteArray());
            }
        }
    }

    @Override
    public MethodVisitor visitMethod(int access, String method, String type, String signature, String[] exceptions) {
        return new MethodVisitor(api, super.visitMethod(access, method, type, signature, exceptions)) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String called, boolean onInterface) {
                if (!owner.equals(PEER) || !name.equals("<init>")) {
                    super.visitMethodInsn(opcode, owner, name, called, onInterface);
                    return;
                }
                changed++;
                super.visitMethodInsn(
                        Opcodes.INVOKESTATIC, FACTORY, "create", called.replace(")V", ")L" + PEER + ";"), false);
                // Drops the two references to the object that was never constructed, from under the result.
                super.visitInsn(Opcodes.DUP_X2);
                super.visitInsn(Opcodes.POP);
                super.visitInsn(Opcodes.POP2);
            }
        };
    }
}
