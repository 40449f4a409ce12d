package dev.growler.catalog.open;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.embedded.EmbeddedCatalog;
import dev.growler.catalog.remote.Metastores;
import dev.growler.catalog.remote.RestStore;
import dev.growler.catalog.sql.ServerCatalog;
import dev.growler.catalog.sql.ServerPools;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.RoutingFileIO;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.common.Cancellation;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Secrets;
import dev.growler.common.SqlState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.io.FileIO;

/** Which catalog to open. The properties have Iceberg's names, and the address is their {@code uri}. */
public record CatalogTarget(Kind kind, Map<String, String> properties) {
    public enum Kind {
        FOLDER,
        SQLITE,
        POSTGRESQL,
        MYSQL,
        REST,
        GLUE,
        HIVE
    }

    private static final Pattern SCHEME =
            Pattern.compile("(glue|glue-rest|s3tables-rest):.*|([a-z][a-z0-9]+)(\\+\\w+)?://.*", Pattern.DOTALL);

    private static final Pattern NO_FOLDER = Pattern.compile(
            "(?!file:)(:memory:|[a-z][a-z0-9_]+:).*|.*(\\.(?:duckdb|ddb|ducklake|db|sqlite3?|parquet|csv|json|sql))",
            Pattern.DOTALL | Pattern.CASE_INSENSITIVE);

    /** The given properties win over those of a named catalog. */
    public static CatalogTarget of(String text, Map<String, String> given) {
        if (text.startsWith("@")) {
            var all = new HashMap<>(PyIcebergConfig.ofProcess().catalog(text.substring(1)));
            all.putIfAbsent("catalog-name", text.substring(1));
            all.putAll(given);
            // The configuration is also PyIceberg's, so only what is given here has to be of use.
            return at(addressOf(text, all), all).using(given);
        }
        String uri = given.getOrDefault(CatalogProperties.URI, "");
        if (!uri.isEmpty() && !uri.equals(text)) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT, "The property uri goes only with @name. Give the address as the TARGET");
        }
        return at(text, given).using(given);
    }

    private CatalogTarget using(Map<String, String> given) {
        PropertyNames.checkUsed(given, kind);
        LibraryKeys.check(given.keySet(), properties);
        return this;
    }

    private static CatalogTarget at(String text, Map<String, String> given) {
        var properties = new HashMap<>(PropertyNames.forIceberg(given));
        Matcher scheme = SCHEME.matcher(text);
        String name = scheme.matches() ? requireNonNullElse(scheme.group(1), scheme.group(2)) : "file";
        Kind kind = switch (name) {
            case "file" -> Kind.FOLDER;
            case "sqlite" -> Kind.SQLITE;
            case "postgresql", "postgres" -> Kind.POSTGRESQL;
            case "mysql", "mariadb" -> Kind.MYSQL;
            case "http", "https", "glue-rest", "s3tables-rest" -> Kind.REST;
            case "glue" -> Kind.GLUE;
            case "thrift" -> Kind.HIVE;
            // The rest of the text may hold a password.
            default ->
                throw new GrowlerException(
                        SqlState.NOT_SUPPORTED,
                        "Cannot open a catalog of the kind %s:. A TARGET is a folder, or starts with sqlite:, postgresql:, mysql:, http:, https:, thrift:, glue:, glue-rest:, s3tables-rest: or @. Storage such as s3:// goes in the property warehouse"
                                .formatted(name));
        };
        if (kind == Kind.FOLDER) {
            checkIsFolder(text);
        }
        if (name.endsWith("-rest")) {
            AwsEndpoints.complete(name.replace("-rest", ""), properties);
        } else {
            properties.put(CatalogProperties.URI, text);
        }
        return new CatalogTarget(kind, Map.copyOf(properties));
    }

    public String uri() {
        return requireNonNull(properties.get(CatalogProperties.URI));
    }

    /** Every value that must not be shown. */
    public Set<String> secrets() {
        var secrets = new HashSet<String>();
        properties.forEach((key, value) -> {
            if (Secrets.isSecret(key) && !key.contains("provider") && !key.endsWith("-id")) {
                secrets.add(value);
                secrets.add(value.substring(value.indexOf(':') + 1));
            }
        });
        return secrets;
    }

    /** The storage's own settings decide how files are reached. The function puts a connection's hold on it. */
    public CatalogStore open(UnaryOperator<FileIO> hold, ServerPools pools, Cancellation cancellation) {
        FileIO io = hold.apply(new RoutingFileIO(properties));
        return switch (kind) {
            case FOLDER ->
                new EmbeddedCatalog(
                        LocalPaths.path(uri().isEmpty() ? "warehouse" : uri()), properties, io, cancellation);
            case SQLITE -> EmbeddedCatalog.inFile(sqliteFile(), properties, io, cancellation);
            case POSTGRESQL, MYSQL -> ServerCatalog.open(kind == Kind.MYSQL, properties, io, pools);
            case REST -> RestStore.open(properties, hold);
            case GLUE -> Metastores.glue(properties, hold);
            case HIVE -> Metastores.hive(properties, hold);
        };
    }

    /** A new warehouse is not made under a name that means something else, such as a database of DuckDB's. */
    private static void checkIsFolder(String text) {
        Matcher other = NO_FOLDER.matcher(text);
        if (other.matches() && !Files.isDirectory(LocalPaths.path(text))) {
            // The rest of the text may hold a password.
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot open %s: only Iceberg catalogs can be opened, such as a folder or sqlite:///catalog.db. If a new folder is meant, write it as ./name/"
                            .formatted(
                                    other.group(1) != null
                                            ? "a name that starts with \"" + other.group(1) + "\""
                                            : "a " + other.group(2) + " file"));
        }
    }

    /** As in SQLAlchemy, three slashes start a relative path, and four an absolute one. */
    private Path sqliteFile() {
        String path = uri().replaceFirst("^[^:]*:///?", "");
        if (path.isEmpty() || path.equals(":memory:")) {
            throw new GrowlerException(
                    SqlState.CANNOT_CONNECT, "A SQLite catalog needs a file, as in sqlite:///catalog.db");
        }
        return Path.of(path);
    }

    private static String addressOf(String name, Map<String, String> properties) {
        String type = Names.fold(properties.getOrDefault("type", ""));
        String uri = properties.getOrDefault(CatalogProperties.URI, "");
        if (type.equals("glue")) {
            return "glue:";
        } else if (!Set.of("", "rest", "sql", "hive").contains(type)) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "The catalog %s has the type %s, which is not supported".formatted(name, type));
        } else if (!uri.contains("://")) {
            throw new GrowlerException(
                    SqlState.CANNOT_CONNECT, "The catalog " + name + " needs a uri, such as https://host/catalog");
        }
        return uri;
    }
}
