package dev.growler.executor.input.file;

import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.Folders;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Turns a name, a prefix or a glob of an object store into its objects, by the rules for local files. */
public final class ObjectFinder {
    private ObjectFinder() {}

    public static List<FolderEntry> find(String pattern, Folders storage) {
        int bucket = pattern.indexOf('/', pattern.indexOf("://") + "://".length());
        String whole = bucket < 0 ? pattern + "/" : pattern;
        Matcher wildcard = FileFinder.WILDCARD.matcher(whole);
        String fixed = wildcard.find() ? whole.substring(0, wildcard.start()) : whole;
        // Some stores list only whole folders.
        List<FolderEntry> listed = storage.startingWith(whole.contains("--x-s3/") ? folderOf(fixed) : fixed);
        List<FolderEntry> found =
                listed.stream().filter(file -> file.location().equals(whole)).toList();
        if (found.isEmpty()) {
            String folder = folderOf(fixed);
            String rest = whole.substring(folder.length()).replaceFirst("/$", "");
            Predicate<String> matches = matcher(rest);
            boolean asksForLitter = rest.matches("(.*/)?[._].*");
            found = listed.stream()
                    .filter(file -> matches.test(file.location().substring(folder.length())))
                    .filter(file -> asksForLitter
                            || Stream.of(file.location()
                                            .substring(folder.length())
                                            .split("/", -1))
                                    .noneMatch(FileFinder::isLitter))
                    .sorted(Comparator.comparing(FolderEntry::location))
                    .toList();
        }
        if (found.isEmpty()) {
            throw new GrowlerException(SqlState.IO_ERROR, "No file matches '%s'".formatted(pattern));
        }
        return found;
    }

    private static String folderOf(String prefix) {
        return prefix.substring(0, prefix.lastIndexOf('/') + 1);
    }

    /** What matches may be a folder, and a double star may stand for none. */
    private static Predicate<String> matcher(String glob) {
        try {
            List<PathMatcher> forms = Stream.of(glob, glob.replace("**/", ""))
                    .flatMap(form -> Stream.of(form, form.isEmpty() ? "**" : form + "/**"))
                    .map(form -> FileSystems.getDefault().getPathMatcher("glob:" + form))
                    .toList();
            return name -> forms.stream().anyMatch(form -> form.matches(Path.of(name)));
        } catch (PatternSyntaxException e) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT, "'%s' is no valid glob: %s".formatted(glob, e.getDescription()), e);
        }
    }
}
