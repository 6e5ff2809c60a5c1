package dev.orca.server.tree;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A list that ZooKeeper's code asks for and often does not read, so it is decoded only then. For one thread. */
final class LazyList<T> extends AbstractList<T> implements RandomAccess {
    private final int size;
    private final Supplier<List<T>> decode;
    private @Nullable List<T> decoded;

    LazyList(int size, Supplier<List<T>> decode) {
        this.size = size;
        this.decode = decode;
    }

    private List<T> elements() {
        if (decoded == null) {
            decoded = decode.get();
        }
        return decoded;
    }

    @Override
    public int size() {
        return decoded == null ? size : decoded.size();
    }

    @Override
    public T get(int index) {
        return elements().get(index);
    }

    @Override
    public T set(int index, T element) {
        return elements().set(index, element);
    }

    @Override
    public void add(int index, T element) {
        elements().add(index, element);
    }

    @Override
    public T remove(int index) {
        return elements().remove(index);
    }
}
