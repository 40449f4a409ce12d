package dev.growler.spi.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Secrets;
import dev.growler.common.SqlState;
import dev.growler.common.Urls;
import java.net.URL;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A database's URL, taken apart. It prints without credentials.
 *
 * @param hosts as written, with commas between them
 * @param parameters for the database's driver
 */
public record DatabaseAddress(
        Kind kind,
        String scheme,
        String hosts,
        String name,
        Optional<String> user,
        Optional<String> password,
        Map<String, String> parameters) {
    public enum Kind {
        POSTGRESQL("postgres(ql)?(\\+\\w+)?", "PGUSER", "PGPASSWORD"),
        MYSQL("mysql(\\+\\w+)?", "MYSQL_USER", "MYSQL_PWD"),
        MONGODB("mongodb(\\+srv)?", "MONGODB_USERNAME", "MONGODB_PASSWORD");

        private final String schemes;
        private final String userVariable;
        private final String passwordVariable;

        Kind(String schemes, String userVariable, String passwordVariable) {
            this.schemes = schemes;
            this.userVariable = userVariable;
            this.passwordVariable = passwordVariable;
        }
    }

    private static final Pattern URL =
            Pattern.compile("([\\w+]+)://(?:([^:/@]*)(?::(.*))?@)?([\\w.,:\\[\\]-]+)/([^/?@]+)(?:\\?([^@]*))?");

    /** The login is the given one, or else the URL's, or else the environment's. */
    public static DatabaseAddress of(String url, Optional<String> user, Optional<String> password) {
        Matcher parts = URL.matcher(url);
        String scheme = parts.matches() ? Names.fold(parts.group(1)) : "";
        Kind kind = Stream.of(Kind.values())
                .filter(candidate -> scheme.matches(candidate.schemes))
                .findFirst()
                .orElseThrow(
                        () -> new GrowlerException(
                                SqlState.INVALID_ARGUMENT,
                                "A database's URL has the form postgresql://user@host:port/database, or starts with mysql:// or mongodb://"));
        Map<String, String> parameters = Urls.parameters(parts.group(6));
        Optional<String> listedUser = Optional.ofNullable(parameters.remove("user"));
        Optional<String> listedPassword = Optional.ofNullable(parameters.remove("password"));
        if (kind == Kind.POSTGRESQL) {
            parameters.putAll(PostgresTls.impliedBy(parameters));
        }
        return new DatabaseAddress(
                kind,
                scheme,
                parts.group(4),
                Urls.decode(parts.group(5)),
                user.or(() -> Optional.ofNullable(parts.group(2)).map(Urls::decode))
                        .or(() -> listedUser)
                        .or(() -> variable(kind.userVariable)),
                password.or(() -> Optional.ofNullable(parts.group(3)).map(Urls::decode))
                        .or(() -> listedPassword)
                        .or(() -> variable(kind.passwordVariable)),
                parameters);
    }

    public DatabaseAddress with(String parameter, String value) {
        var all = new LinkedHashMap<>(parameters);
        all.put(parameter, value);
        return new DatabaseAddress(kind, scheme, hosts, name, user, password, all);
    }

    public Set<String> secrets() {
        return Stream.concat(
                        password.stream(),
                        parameters.entrySet().stream()
                                .filter(entry -> isSecret(entry.getKey()))
                                .map(Map.Entry::getValue))
                .collect(Collectors.toSet());
    }

    /** A URL that may be stored: it has all but the secrets. */
    public String storable() {
        return url(user.map(DatabaseAddress::encode), key -> !isSecret(key));
    }

    /** The whole URL, for a driver that takes one. */
    public String withSecrets() {
        return url(
                user.map(name ->
                        encode(name) + password.map(text -> ":" + encode(text)).orElse("")),
                key -> true);
    }

    public GrowlerException failure(SqlState state, String reason, @Nullable Throwable cause) {
        return new GrowlerException(state, "Cannot read %s: %s".formatted(this, reason), cause);
    }

    public GrowlerException refusedLogin(String reason, Throwable cause) {
        return failure(
                SqlState.NOT_AUTHENTICATED,
                "%s. Give the login in the URL, in the options user and password, or in the variables %s and %s"
                        .formatted(reason, kind.userVariable, kind.passwordVariable),
                cause);
    }

    @Override
    public String toString() {
        return scheme + "://" + hosts + "/" + name;
    }

    private String url(Optional<String> login, Predicate<String> shown) {
        String query = parameters.entrySet().stream()
                .filter(entry -> shown.test(entry.getKey()))
                .map(entry -> encode(entry.getKey()) + "=" + encode(entry.getValue()))
                .collect(joining("&"));
        return scheme + "://" + login.map(text -> text + "@").orElse("") + hosts + "/" + encode(name)
                + (query.isEmpty() ? "" : "?" + query);
    }

    /** Drivers run their words together, as in sslpassword, and MongoDB's has tokens among its mechanism's properties. */
    private static boolean isSecret(String key) {
        return Secrets.isSecret(key) || Names.fold(key).matches(".*(password|secret|token|mechanismproperties).*");
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name));
    }
}
