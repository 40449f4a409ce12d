package dev.growler.jdbc.metadata;

import dev.growler.common.Names;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JDBC's ways to ask for names. Null asks for all, and letter case does not count, as in SQL. */
public final class NameFilter {
    private NameFilter() {}

    /** Tools say "any catalog" or "any schema" with an empty name, too. */
    public static Predicate<String> exactly(@Nullable String wanted) {
        return name -> wanted == null || wanted.isEmpty() || Names.match(name, wanted);
    }

    public static Predicate<String> like(@Nullable String pattern) {
        if (pattern == null) {
            return name -> true;
        }
        var regex = new StringBuilder();
        int[] characters =
                Names.fold(pattern).replaceAll("(?<!\\\\)%+", "%").codePoints().toArray();
        for (int i = 0; i < characters.length; i++) {
            boolean escaped = characters[i] == '\\' && i + 1 < characters.length;
            int character = escaped ? characters[++i] : characters[i];
            if (!escaped && (character == '%' || character == '_')) {
                regex.append(character == '%' ? ".*" : ".");
            } else {
                regex.append(Pattern.quote(Character.toString(character)));
            }
        }
        Pattern compiled = Pattern.compile(regex.toString(), Pattern.DOTALL);
        return name -> compiled.matcher(Names.fold(name)).matches();
    }
}
