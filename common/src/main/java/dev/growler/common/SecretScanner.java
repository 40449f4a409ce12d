package dev.growler.common;

import static java.util.regex.Pattern.CASE_INSENSITIVE;
import static java.util.regex.Pattern.DOTALL;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds credentials in text. It needs no valid SQL, since the statements that errors quote are often malformed, and it
 * looks inside strings and comments too.
 */
final class SecretScanner {
    /** Where a credential stands, without its quotes. */
    record Range(int start, int end) {}

    private static final String WORDS = "passw(?:or)?d|passphrase|(?<![a-z])(?:pwd|jaas)|secret|credentials?"
            + "|(?:account|access|api|private|secret|shared|(?<![a-z])sse)[-_.]?key|connection[-_.]?string|authorization"
            + "|token(?![-_.]?(?:refresh|exchange|expires))";

    /** A name that holds one of the words, as {@code s3.session-token} and {@code clientSecretValue} do. */
    static final Pattern KEY = Pattern.compile(
            "(?:" + WORDS + ")(s?(?:(?![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))[\\w.-]{0,80}+)", CASE_INSENSITIVE);

    private static final List<Pattern> IN_ADDRESSES = List.of(
            // Within quotes it is plain where a URL ends, so its password may have spaces and quotes too.
            Pattern.compile("'[\\w+:.-]{1,40}://[^:/@'\\n]*+:((?:[^'@\\n]++|''|@(?=(?:[^'@\\n]|''){0,200}@))*+)@"),
            Pattern.compile("(?:\"|\\$\\w{0,40}\\$)[\\w+:.-]{1,40}://[^:/@\"$\\n]*+:([^@\"\\n]{0,200}+)@"),
            // The user of a URL is followed by a password up to the last @, which may hold others.
            Pattern.compile("://[^\\s:/@']*+:((?:(?!://)[^\\s'@]|@(?=(?:(?!://)[^\\s'@])*+@))*+)@"),
            Pattern.compile(
                    "[?&][\\w.-]{0,80}(?:" + WORDS + "|sig)[\\w.-]{0,80}=((?:[^&\\s']++|'')++)", CASE_INSENSITIVE));

    private static final String BLANKS = "(?:\\s++|/\\*.{0,200}?\\*/|--[^\\n]{0,200}+\\n)*+";
    private static final String OPENING_QUOTE = "(?:(?:[EN]|U&)?'|\\\\?\"|`|\\$(?:[a-z_]\\w{0,40})?\\$)";
    private static final String CLOSING_QUOTE = "(?:'{1,2}|\\\\?\"|`|\\$\\w{0,40}\\$)";

    private static final Pattern LAST_WORD = pattern("(?:" + WORDS + "|key)$");

    private static final Pattern ASSIGNMENT =
            pattern(CLOSING_QUOTE + "?" + BLANKS + "(?:[=-]>|:=|==?|:(?!:)|\\bTO\\b)" + BLANKS);

    /** As in {@code token 'abc'}. A quote that ends the key's own string opens nothing. */
    private static final Pattern JUXTAPOSITION = pattern("(?:" + CLOSING_QUOTE + "?(?=\\s|/\\*)" + BLANKS + "(?="
            + OPENING_QUOTE + ")|(?=" + OPENING_QUOTE + "[^\\s,;:.)\\]}|]))");

    private static final String TYPES =
            "text|string|n?(?:var)?char|bytea|blob|(?:var)?binary|uuid|json|variant|bool(?:ean)?"
                    + "|u?(?:tiny|small|big|huge)?int(?:eger|[1248])?|long|float|real|double|decimal|numeric|date|time(?:stamp)?(?:tz)?";

    /** As in {@code WITH (token abc)}. Outside a list of options, that is a column and its type. */
    private static final Pattern BARE_OPTION =
            pattern("\\s++(?!(?:" + TYPES + ")(?:\\[\\d*+])*+\\s*+[,)])(?=[^\\s,()]++\\s*+[,)])");

    private static final Pattern OPTIONS = pattern("\\bWITH\\s*+\\(|\\bATTACH\\b|\\bSECRET\\b[\\w\\s]{0,80}+\\(");

    /** Each has the content as its last group, and may be left open. The first is a string within a string. */
    private static final List<Pattern> QUOTED = List.of(
            pattern("''([^\\s',;)][^']*+)'{0,2}"),
            pattern("E'((?:[^'\\\\]++|\\\\.|'')*+)'?"),
            // An apostrophe before a letter was meant to be doubled, and is what made the statement fail.
            pattern("(?:N|U&)?'((?:[^']++|''|'(?=\\w))*+)'?"),
            pattern("\\\\?\"((?:[^\"\\\\]++|\\\\.|\"\")*+)\"?"),
            pattern("`([^`]*+)`?"),
            pattern("(\\$(?:[a-z_]\\w{0,40})?\\$)((?:[^$]++|(?!\\1)\\$)*+)\\1?"));

    private static final Pattern BARE = pattern("(\\{[^}\\n]{0,200}+}|(?:[^\\s']++|'')++)");

    /** What stands for a value without giving it away: a parameter, a look-up, a keyword or another table's column. */
    private static final Pattern REFERENCE =
            pattern("(?:(?:\\$\\w++|\\?\\d*+|null|true|false|default|\\w++\\.\\w{0,40}?(?:" + WORDS
                    + ")\\w*+)(?=[\\s,;)}|]|::|$)|get(?:env|variable)\\([^)]{0,200}+\\))");

    private static final Pattern CALLS =
            pattern("(?:(?:\\w*+\\(|\\[)\\s*+(?:SELECT\\s++)?)++(?=" + OPENING_QUOTE + ")");
    private static final Pattern CONCATENATION = pattern("[\\s)]*+\\|\\|\\s*+|\\s++(?=')");
    private static final Pattern NEXT_ARGUMENT = pattern("\\s*+,\\s*+");

    /** As in {@code Authorization: Bearer abc}, where the credential is the second word. */
    private static final Pattern SCHEME =
            pattern("(?:Bearer|Basic|Token|Negotiate|NTLM|ApiKey|OAuth)[ \\t]++(?=[\\w.~+/=-])");

    /** A bearer token under any name. Its digit tells it from prose. */
    private static final Pattern BEARER = Pattern.compile("\\bBearer ++((?=[\\w.~+/=-]{0,200}\\d)[\\w.~+/=-]{5,}+)");

    /** Within a query, a bare name is a column or a function. */
    private static final Pattern NAME = pattern("[a-z_][\\w.]*+(?=[\\s,;()\\[\\]}|+]|::|$)");

    /** A name that something may be given to. One before a bare colon is a host, or a word of a sentence. */
    private static final Pattern ANY_KEY = pattern("(?<![\\w./@-])[a-z][\\w.-]{0,120}+(?=[\\s='\"`$/]|:=)");

    private final String text;
    private final BitSet inQuery;
    private final List<Range> found = new ArrayList<>();
    private int position;

    private SecretScanner(String text) {
        this.text = text;
        this.inQuery = QueryText.in(text);
    }

    /** The passwords and secret parameters of URLs. */
    static List<Range> inAddresses(String text) {
        return IN_ADDRESSES.stream()
                .flatMap(pattern -> pattern.matcher(text).results())
                .map(match -> new Range(match.start(1), match.end(1)))
                .toList();
    }

    /** Those, and each value that follows a name such as {@code password}, or a {@link SuspectNames suspect} one. */
    static List<Range> all(String text) {
        var scanner = new SecretScanner(text);
        scanner.found.addAll(inAddresses(text));
        scanner.scan(List.copyOf(scanner.found));
        scanner.scanSuspects();
        BEARER.matcher(text).results().forEach(match -> scanner.found.add(new Range(match.start(1), match.end(1))));
        return scanner.found;
    }

    private void scan(List<Range> addresses) {
        var inAddress = new BitSet();
        addresses.forEach(range -> inAddress.set(range.start(), range.end()));
        Matcher options = OPTIONS.matcher(text);
        int firstOption = options.find() ? options.start() : text.length();
        Matcher key = KEY.matcher(text);
        while (key.find(position)) {
            position = key.end();
            // In a name such as token_count or max_tokens, the word only describes something else.
            boolean takesBare =
                    key.group(1).isEmpty() || LAST_WORD.matcher(key.group(1)).find();
            if (skip(ASSIGNMENT)
                    || skip(JUXTAPOSITION)
                    || (takesBare && position > firstOption && !inQuery.get(position) && skip(BARE_OPTION))) {
                if (!inAddress.get(position)) {
                    value(takesBare);
                }
            }
        }
    }

    private void scanSuspects() {
        BitSet inLogin = QueryText.inLogins(text);
        var passedOver = (BitSet) inQuery.clone();
        found.forEach(range -> passedOver.set(range.start(), range.end()));
        Matcher options = OPTIONS.matcher(text);
        int firstOption = options.find() ? options.start() : text.length();
        Matcher key = ANY_KEY.matcher(text);
        while (key.find()) {
            position = key.end();
            if (!passedOver.get(key.start())
                    && (skip(ASSIGNMENT) || skip(JUXTAPOSITION) || (position > firstOption && skip(BARE_OPTION)))
                    && !KEY.matcher(key.group()).find()
                    && SuspectNames.isSuspect(key.group(), inLogin.get(key.start()))) {
                value(true);
            }
        }
    }

    /** Reads one value, which may be several strings that are joined, or the arguments of a call. */
    private void value(boolean takesBare) {
        boolean inCall = false;
        do {
            if (skip(REFERENCE)) {
                continue;
            }
            inCall |= skip(CALLS);
            if (QUOTED.stream().noneMatch(this::take)) {
                if (takesBare && !inCall && !(inQuery.get(position) && skip(NAME))) {
                    skip(SCHEME);
                    if (take(BARE)) {
                        dropClosingPunctuation();
                    }
                }
                return;
            }
        } while (skip(CONCATENATION) || (inCall && skip(NEXT_ARGUMENT)));
    }

    private void dropClosingPunctuation() {
        Range bare = found.remove(found.size() - 1);
        int end = bare.end();
        while (end > bare.start() && ",;)\"".indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        found.add(new Range(bare.start(), end));
        // What was taken may run on into the next option, as in (token=abc,password='a b').
        Matcher next = KEY.matcher(text).region(bare.start(), bare.end());
        while (next.find()) {
            position = next.start();
        }
    }

    private boolean take(Pattern pattern) {
        Matcher match = here(pattern);
        if (!match.lookingAt()) {
            return false;
        }
        found.add(new Range(match.start(match.groupCount()), match.end(match.groupCount())));
        position = match.end();
        return true;
    }

    private boolean skip(Pattern pattern) {
        Matcher match = here(pattern);
        if (!match.lookingAt()) {
            return false;
        }
        position = match.end();
        return true;
    }

    private Matcher here(Pattern pattern) {
        return pattern.matcher(text).region(position, text.length()).useTransparentBounds(true);
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, CASE_INSENSITIVE | DOTALL);
    }
}
