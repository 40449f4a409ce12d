package dev.growler.shell.interactive;

import dev.growler.common.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.LineReader;
import org.jline.reader.impl.CompletionMatcherImpl;

/** Offers only what starts with the typed word. JLine's guesses at typos would replace a name with a keyword. */
final class PrefixMatcher extends CompletionMatcherImpl {
    @Override
    protected void defaultMatchers(
            Map<LineReader.Option, Boolean> options,
            boolean prefix,
            CompletingParsedLine line,
            boolean caseInsensitive,
            int errors,
            String originalGroup) {
        String word = Names.fold(line.word());
        matchers = new ArrayList<>(List.of(simpleMatcher(candidate ->
                Names.fold(candidate).startsWith(word) || Names.fold(candidate).startsWith('"' + word))));
        exact = candidate -> false;
    }
}
