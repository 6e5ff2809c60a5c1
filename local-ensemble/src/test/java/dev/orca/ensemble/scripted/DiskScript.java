package dev.orca.ensemble.scripted;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Stands in for a server: does the file operations that its arguments name, in the folder {@code disk}, and dies. */
public final class DiskScript {
    private DiskScript() {}

    public static void main(String[] steps) throws IOException {
        for (String step : steps) {
            String[] words = step.split(" ");
            run(words[0], Path.of("disk", words[1]), words);
        }
        Runtime.getRuntime().halt(0);
    }

    private static void run(String verb, Path file, String[] words) throws IOException {
        switch (verb) {
            case "append" -> {
                try (FileOutputStream out = new FileOutputStream(file.toFile(), true)) {
                    out.write(words[2].getBytes(UTF_8));
                }
            }
            case "write" -> {
                try (FileChannel out = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                    out.write(ByteBuffer.wrap(words[3].getBytes(UTF_8)), Long.parseLong(words[2]));
                }
            }
            case "truncate" -> {
                try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
                    out.setLength(Long.parseLong(words[2]));
                }
            }
            case "force" -> {
                try (FileChannel channel = FileChannel.open(file)) {
                    channel.force(Files.isDirectory(file));
                }
            }
            case "sync" -> {
                try (FileOutputStream out = new FileOutputStream(file.toFile(), true)) {
                    out.getFD().sync();
                }
            }
            case "rename" -> Files.move(file, Path.of("disk", words[2]), StandardCopyOption.ATOMIC_MOVE);
            case "delete" -> Files.delete(file);
            default -> throw new IllegalArgumentException(verb);
        }
    }
}
