package dev.orca.simulator.check;

import dev.orca.query.Answer;
import dev.orca.query.Indexes;
import dev.orca.query.Reader;
import dev.orca.server.tree.Jute;
import dev.orca.tree.Acl;
import dev.orca.tree.Owners;
import dev.orca.tree.TreeSettings;
import dev.orca.tree.TreeWriter;
import dev.orca.tree.Txn;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.jute.BinaryInputArchive;
import org.apache.zookeeper.ZooDefs;

/** Puts a client's query to the shipped walk again, in a tree with other children. So no check knows what a step costs. */
record Twin(Search search, String address) implements Reader {
    Page walk(Map<String, Znode> children) {
        Search atTop = new Search("/twin", search.terms());
        TreeWriter tree = TreeWriter.empty(new TreeSettings(Owners.PLAIN, StandardCharsets.UTF_8));
        create(tree, atTop.parent(), new Znode(new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE));
        children.forEach((name, child) -> create(tree, atTop.parent() + "/" + name, child));
        return Page.of(
                Answer.to(atTop.path(), tree.publish(), Indexes.NONE, this).json());
    }

    private static void create(TreeWriter tree, String path, Znode znode) {
        Txn create = new Txn.Create(path, znode.value, Jute.acl(znode.acl), Owners.NONE, Txn.Create.NEXT_CVERSION);
        tree.apply(tree.zxid() + 1, 0, create);
    }

    @Override
    public boolean mayRead(String path, Acl acl) {
        return new Znode(new byte[0], Jute.acl(acl)).allows(address, ZooDefs.Perms.READ);
    }

    @Override
    public int identities() {
        return 1;
    }

    @Override
    public int maxReplyBytes() {
        return BinaryInputArchive.maxBuffer;
    }
}
