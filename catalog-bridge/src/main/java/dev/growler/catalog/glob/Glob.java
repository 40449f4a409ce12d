package dev.growler.catalog.glob;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.nio.file.FileSystems;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Finds the files that a path, a folder or a glob stands for, by the same rules on a disk and in an object store. */
final class Glob<N> {
    /** Files and folders. In an object store, one node may be both. */
    interface Tree<N> {
        N resolve(N folder, String path);

        boolean has(N folder, String path);

        boolean isFile(N node);

        /** Empty for anything but a folder. */
        List<N> children(N node);

        String name(N node);

        /** What is equal for all the ways to one folder. */
        default Object identity(N folder) {
            return String.valueOf(folder);
        }

        /** Fails if a pattern must not lead to this node. */
        default void checkReadable(N node) {}
    }

    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
    private static final Pattern BRACES = Pattern.compile("\\{([^{}]*,[^{}]*)}");

    /** Markers such as _SUCCESS, the working folders of Spark and Hadoop, and the lock files of Office. */
    private static final Pattern LITTER =
            Pattern.compile("\\..*|~\\$.*|_[^.]*|__MACOSX|Thumbs\\.db|desktop\\.ini|.*_\\$folder\\$", Pattern.DOTALL);

    private final Tree<N> tree;
    private final Set<N> found = new LinkedHashSet<>();

    private Glob(Tree<N> tree) {
        this.tree = tree;
    }

    /** The files come in no particular order. */
    static <N> Set<N> find(String pattern, N base, Tree<N> tree) {
        var glob = new Glob<>(tree);
        try {
            glob.search(base, pattern);
        } catch (InvalidPathException | PatternSyntaxException e) {
            String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT, "'%s' is no valid path or glob: %s".formatted(pattern, reason), e);
        }
        return glob.found;
    }

    /** The text before the first wildcard, with which every match starts. */
    static String prefixOf(String pattern) {
        Matcher wildcard = WILDCARD.matcher(pattern);
        return wildcard.find() ? pattern.substring(0, wildcard.start()) : pattern;
    }

    private void search(N base, String pattern) {
        Matcher braces = BRACES.matcher(pattern);
        if (isLiteral(base, pattern)) {
            take(tree.resolve(base, pattern));
        } else if (braces.find()) {
            for (String choice : braces.group(1).split(",", -1)) {
                search(base, pattern.substring(0, braces.start()) + choice + pattern.substring(braces.end()));
            }
        } else {
            int fixed = prefixOf(pattern).lastIndexOf('/') + 1;
            match(
                    tree.resolve(base, pattern.substring(0, fixed)),
                    List.of(pattern.substring(fixed).split("/+", 0)));
        }
    }

    private void match(N node, List<String> steps) {
        if (steps.isEmpty()) {
            take(node);
            return;
        }
        String step = steps.get(0);
        List<String> rest = steps.subList(1, steps.size());
        if (step.equals("**") && rest.isEmpty()) {
            takeBelow(node);
        } else if (step.equals("**")) {
            walk(node, new HashSet<>(), folder -> match(folder, rest), child -> {});
        } else if (step.startsWith("**")) {
            match(
                    node,
                    Stream.concat(Stream.of("**", step.substring(1)), rest.stream())
                            .toList());
        } else if (isLiteral(node, step)) {
            match(tree.resolve(node, step), rest);
        } else {
            PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + step);
            boolean asksForLitter = step.startsWith(".") || step.startsWith("_");
            for (N child : tree.children(node)) {
                if (matcher.matches(Path.of(tree.name(child))) && (asksForLitter || !isLitter(child))) {
                    match(child, rest);
                }
            }
        }
    }

    /** A path that exists is never a glob. */
    private boolean isLiteral(N folder, String path) {
        return !WILDCARD.matcher(path).find() || tree.has(folder, path);
    }

    private void take(N node) {
        tree.checkReadable(node);
        takeIfFile(node);
        takeBelow(node);
    }

    private void takeBelow(N node) {
        walk(node, new HashSet<>(), folder -> {}, this::takeIfFile);
    }

    private void takeIfFile(N node) {
        if (tree.isFile(node)) {
            found.add(node);
        }
    }

    /** Visits a folder and all that is below it. A link to a folder that it has seen is not followed. */
    private void walk(N node, Set<Object> seen, Consumer<N> onFolder, Consumer<N> onChild) {
        List<N> children = tree.children(node);
        if (children.isEmpty() || !seen.add(tree.identity(node))) {
            return;
        }
        onFolder.accept(node);
        for (N child : children) {
            if (!isLitter(child)) {
                onChild.accept(child);
                walk(child, seen, onFolder, onChild);
            }
        }
    }

    private boolean isLitter(N node) {
        String name = tree.name(node);
        // A partition's folder may be named for a column such as _day.
        return LITTER.matcher(name).matches() && !(name.startsWith("_") && name.contains("="));
    }
}
