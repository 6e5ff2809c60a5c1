package dev.orca.agent;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Finds the file behind a descriptor. The path that it was opened by will not do: files get renamed. */
final class OpenFiles {
    private static final Field CHANNEL_DESCRIPTOR = field("sun.nio.ch.FileChannelImpl");
    private static final Field DESCRIPTOR_NUMBER = field("java.io.FileDescriptor");

    private OpenFiles() {}

    static String identify(FileChannel channel) throws IOException {
        return identify((FileDescriptor) read(CHANNEL_DESCRIPTOR, channel));
    }

    static String identify(FileDescriptor descriptor) throws IOException {
        Path open = Path.of("/dev/fd", read(DESCRIPTOR_NUMBER, descriptor).toString());
        try {
            return Listing.identity(Files.readAttributes(open, BasicFileAttributes.class));
        } catch (NoSuchFileException e) {
            throw (IOException) new ClosedChannelException().initCause(e);
        }
    }

    private static Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Field field(String className) {
        try {
            Field field = Class.forName(className).getDeclaredField("fd");
            field.setAccessible(true);
            return field;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("the simulated power cut does not know this JDK", e);
        }
    }
}
