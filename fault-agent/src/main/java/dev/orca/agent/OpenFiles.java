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
        return identify(descriptor(channel));
    }

    static FileDescriptor descriptor(FileChannel channel) {
        return (FileDescriptor) read(CHANNEL_DESCRIPTOR, channel);
    }

    /** False also where the system does not tell. */
    static boolean isOutside(Path folder, FileDescriptor descriptor) {
        try {
            return !Files.readSymbolicLink(entry(descriptor)).startsWith(folder.toRealPath());
        } catch (IOException e) {
            return false;
        }
    }

    static String identify(FileDescriptor descriptor) throws IOException {
        try {
            return Listing.identity(Files.readAttributes(entry(descriptor), BasicFileAttributes.class));
        } catch (NoSuchFileException e) {
            throw (IOException) new ClosedChannelException().initCause(e);
        }
    }

    private static Path entry(FileDescriptor descriptor) {
        return Path.of("/dev/fd", read(DESCRIPTOR_NUMBER, descriptor).toString());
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
            throw new IllegalStateException("the fault agent does not know this JDK", e);
        }
    }
}
