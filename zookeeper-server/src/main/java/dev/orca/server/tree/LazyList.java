package dev.orca.server.tree;

import dev.orca.tree.DamagedTreeException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A list that ZooKeeper's code asks for and often does not read, so it is decoded only then. One pass from front to
 * back keeps no element, so the collector never has a long listing to copy. For one thread.
 */
sealed class LazyList<T> extends AbstractList<T> implements RandomAccess permits Listing {
    private final LiveTree tree;
    private final int size;
    private final Supplier<Iterator<T>> source;
    private @Nullable Iterator<T> firstPass;
    private int passed;
    private @Nullable List<T> decoded;

    LazyList(LiveTree tree, int size, Supplier<Iterator<T>> source) {
        this.tree = tree;
        this.size = size;
        this.source = source;
    }

    private List<T> elements() {
        if (decoded == null) {
            decoded = tree.checked(() -> {
                List<T> all = new ArrayList<>(size);
                source.get().forEachRemaining(all::add);
                return all;
            });
        }
        return decoded;
    }

    @Override
    public int size() {
        return decoded == null ? size : decoded.size();
    }

    @Override
    public T get(int index) {
        return decoded == null && index == passed && index < size
                ? tree.checked(this::pass)
                : elements().get(index);
    }

    private T pass() {
        if (firstPass == null) {
            firstPass = source.get();
        }
        passed++;
        if (!firstPass.hasNext()) {
            throw new DamagedTreeException("a list that has lost an entry");
        }
        return firstPass.next();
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
