package dev.orca.agent;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;

/** What a server constructs in place of a {@link FileOutputStream}, whose writes come from inside the JDK. */
public final class FaultyFileOutputStream extends FileOutputStream {
    public FaultyFileOutputStream(String name) throws FileNotFoundException {
        super(name);
    }

    public FaultyFileOutputStream(String name, boolean append) throws FileNotFoundException {
        super(name, append);
    }

    public FaultyFileOutputStream(File file) throws FileNotFoundException {
        super(file);
    }

    public FaultyFileOutputStream(File file, boolean append) throws FileNotFoundException {
        super(file, append);
    }

    public FaultyFileOutputStream(FileDescriptor descriptor) {
        super(descriptor);
    }

    @Override
    public void write(int value) throws IOException {
        DiskHooks.beforeWrite(getFD());
        super.write(value);
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        DiskHooks.beforeWrite(getFD());
        super.write(bytes, offset, length);
    }
}
