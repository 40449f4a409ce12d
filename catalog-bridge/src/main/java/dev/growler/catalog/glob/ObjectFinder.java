package dev.growler.catalog.glob;

import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.Folders;
import dev.growler.catalog.storage.FoundFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns a name, a prefix or a glob of an object store into its objects. One listing gives it the whole tree. */
public final class ObjectFinder implements Glob.Tree<String> {
    private final Map<String, FolderEntry> objects = new HashMap<>();
    private final Map<String, Set<String>> folders = new HashMap<>();

    private ObjectFinder(List<FolderEntry> listed) {
        for (FolderEntry object : listed) {
            objects.put(object.location(), object);
            for (String node = object.location(); node.contains("/"); node = parentOf(node)) {
                folders.computeIfAbsent(parentOf(node), folder -> new HashSet<>())
                        .add(node);
            }
        }
    }

    /** As {@link #match}, but it fails if there is none. */
    public static List<FolderEntry> find(String pattern, Folders storage) {
        List<FolderEntry> found = match(pattern, storage);
        if (found.isEmpty()) {
            throw FoundFile.noMatch(pattern);
        }
        return found;
    }

    /** The objects come in the order of their addresses. There may be none. */
    public static List<FolderEntry> match(String pattern, Folders storage) {
        int bucket = pattern.indexOf('/', pattern.indexOf("://") + "://".length());
        String whole = bucket < 0 ? pattern + "/" : pattern;
        String prefix = Glob.prefixOf(whole);
        String base = parentOf(prefix);
        // Some stores list only whole folders.
        var tree = new ObjectFinder(storage.startingWith(whole.contains("--x-s3/") ? base + "/" : prefix));
        Set<String> found =
                tree.isFile(whole) ? Set.of(whole) : Glob.find(whole.substring(base.length() + 1), base, tree);
        return found.stream().sorted().map(tree.objects::get).toList();
    }

    @Override
    public String resolve(String folder, String path) {
        return path.isEmpty() ? folder : folder + "/" + path.replaceFirst("/$", "");
    }

    @Override
    public boolean has(String folder, String path) {
        String node = resolve(folder, path);
        return isFile(node) || folders.containsKey(node);
    }

    @Override
    public boolean isFile(String node) {
        return objects.containsKey(node);
    }

    @Override
    public List<String> children(String node) {
        return List.copyOf(folders.getOrDefault(node, Set.of()));
    }

    @Override
    public String name(String node) {
        return node.substring(node.lastIndexOf('/') + 1);
    }

    private static String parentOf(String node) {
        return node.substring(0, node.lastIndexOf('/'));
    }
}
