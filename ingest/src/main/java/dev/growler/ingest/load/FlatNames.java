package dev.growler.ingest.load;

import dev.growler.common.Names;
import dev.growler.planner.define.SourceNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The names that {@code flatten} gives to the columns of one table. A stored table may have names that were made of ASCII
 * alone, such as {@code gr_e} for {@code größe}. Such a column goes to the first name that asks for it, and to no other.
 */
final class FlatNames {
    private static final Pattern NOT_ASCII = Pattern.compile("\\P{ASCII}");
    private static final Pattern ASCII_WORD = Pattern.compile("\\p{Alnum}");

    private final String separator;
    private final NavigableSet<String> columns;
    private final SourceNames remembered;
    private final Set<String> keyed;
    private final boolean mayAdd;
    private final Map<String, String> aliases;

    /** @param mayAdd whether the load may add columns to the table */
    FlatNames(String separator, List<String> columns, SourceNames remembered, boolean mayAdd) {
        this.separator = separator;
        this.columns = new TreeSet<>(Names.fold(columns));
        this.remembered = remembered;
        this.keyed = Set.copyOf(remembered.keys().values());
        this.mayAdd = mayAdd;
        this.aliases = new HashMap<>(remembered.aliases());
    }

    /** A path in the flattened row: the column that the function names, and then the steps into its list, if it is one. */
    static List<String> flatten(List<String> path, Function<List<String>, String> naming) {
        int end = path.indexOf("element") > 0 ? path.indexOf("element") : path.size();
        return Stream.concat(
                        Stream.of(naming.apply(path.subList(0, end))),
                        path.stream().skip(end))
                .toList();
    }

    /** The name in a new table of the column for a path of fields. */
    String whole(List<String> path) {
        return String.join(separator, path.stream().map(SnakeCase::of).toList());
    }

    /** The name in this table of the column for a path of fields. */
    String of(List<String> path) {
        String name = column(path.get(0));
        for (String step : path.subList(1, path.size())) {
            name = field(name, step);
        }
        return name;
    }

    String column(String name) {
        return choose("", name);
    }

    /** @param parent the name that was given to the field's struct */
    String field(String parent, String name) {
        return choose(parent + separator, name);
    }

    /** Whether the table has this column, or those of a struct with this name. */
    boolean isStored(String name) {
        String prefix = Names.fold(name + separator);
        String next = columns.ceiling(prefix);
        return columns.contains(Names.fold(name)) || (next != null && next.startsWith(prefix));
    }

    /** As {@link SourceNames#aliases}, with those that this load has used. */
    Map<String, String> aliases() {
        return Map.copyOf(aliases);
    }

    private String choose(String prefix, String name) {
        String whole = prefix + SnakeCase.of(name);
        String ascii = prefix + SnakeCase.of(NOT_ASCII.matcher(name.strip()).replaceAll("?"));
        if (whole.equals(ascii) || remembered.hasWholeNames() || isStored(whole) || !isStored(ascii)) {
            return whole;
        } else if (remembered.aliases().containsKey(ascii)) {
            return whole.equals(remembered.aliases().get(ascii)) ? ascii : whole;
        } else if (keyed.contains("/" + ascii)
                || (mayAdd && !ASCII_WORD.matcher(name).find())) {
            // Nothing is left of this name in the column's, which may as well be another's.
            return whole;
        }
        aliases.put(ascii, whole);
        return ascii;
    }
}
