package dev.growler.tests.catalogs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.growler.tests.Program;
import java.io.File;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;

/** How each server starts. */
public final class Servers {
    public static final String KEY = "growler-key";
    public static final String SECRET = "growler-secret-value";
    public static final String PASSWORD = "p@ss/word";

    private Servers() {}

    public static Program postgresql() throws IOException {
        var server = new Program();
        Files.writeString(server.folder.resolve("password"), PASSWORD);
        // PostgreSQL does not run as root.
        boolean root = System.getProperty("user.name").equals("root");
        if (root) {
            server.run(List.of("chown", "-R", "65534", "."));
        }
        List<String> user = root ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups") : List.of();
        server.run(join(
                user,
                Program.installed("initdb"),
                "-D",
                "data",
                "-U",
                "ann",
                "--pwfile=password",
                "-A",
                "scram-sha-256",
                "-E",
                "UTF8",
                "--set=wal_level=logical",
                "-N"));
        return server.start(
                join(
                        user,
                        Program.installed("postgres"),
                        "-D",
                        "data",
                        "-h",
                        Program.HOST,
                        "-p",
                        "" + server.port,
                        "-k",
                        "",
                        "-F",
                        "-c",
                        "max_replication_slots=50"),
                () -> execute(
                        "jdbc:postgresql://" + server.address() + "/postgres",
                        "ann",
                        PASSWORD,
                        "CREATE DATABASE lake"));
    }

    public static Program mysql(String... options) throws IOException {
        var server = new Program();
        Path setUp = Files.writeString(
                server.folder.resolve("set-up.sql"),
                "CREATE DATABASE IF NOT EXISTS lake;\nCREATE USER IF NOT EXISTS ann IDENTIFIED BY '%s';\nGRANT ALL ON lake.* TO ann;\n"
                        .formatted(PASSWORD));
        List<String> mysqld = List.of(
                Program.installed("mysqld"),
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                // What a killed server has written is not lost, so it need not wait for the disk.
                "--innodb-flush-log-at-trx-commit=2",
                "--innodb-doublewrite=OFF",
                "--sync-binlog=0",
                "--datadir=" + server.folder.resolve("data"));
        server.run(join(mysqld, "--initialize-insecure"));
        return server.start(
                join(
                        join(mysqld, options),
                        "--bind-address=" + Program.HOST,
                        "--port=" + server.port,
                        "--socket=socket",
                        "--mysqlx=OFF",
                        "--init-file=" + setUp),
                () -> execute(
                        "jdbc:mariadb://" + server.address() + "/lake?allowPublicKeyRetrieval=true",
                        "ann",
                        PASSWORD,
                        "SELECT 1"));
    }

    /** It has the bucket {@code lake}. */
    public static Program minio() {
        var server = new Program()
                .with("MINIO_ROOT_USER", KEY)
                .with("MINIO_ROOT_PASSWORD", SECRET)
                .with("MINIO_UPDATE", "off")
                .with("MINIO_BROWSER", "off");
        return server.start(
                List.of(
                        Program.installed("minio"),
                        "server",
                        "--address",
                        server.address(),
                        "--certs-dir",
                        "certs",
                        "data"),
                () -> createBucket(server));
    }

    /** Glue, and S3 with the bucket {@code lake}. */
    static Program moto() {
        var server = new Program();
        return server.start(
                List.of(Program.installed("moto_server"), "-H", Program.HOST, "-p", "" + server.port),
                () -> createBucket(server));
    }

    /** The properties with which to reach a server's S3. */
    public static Map<String, String> keys(Program server) {
        return Map.of(
                "s3.endpoint",
                "http://" + server.address(),
                "s3.access-key-id",
                KEY,
                "s3.secret-access-key",
                SECRET,
                "s3.region",
                "us-east-1");
    }

    static Map<String, String> temporaryKeys(Program minio) {
        return temporaryKeys(minio, "s3:*");
    }

    static Map<String, String> temporaryKeys(Program minio, String... actions) {
        String policy = """
                {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": ["%s"], "Resource": ["arn:aws:s3:::*"]}]}""".formatted(String.join("\", \"", actions));
        try (StsClient sts = signedIn(StsClient.builder(), minio).build()) {
            Credentials keys = sts.assumeRole(request -> request.roleArn("arn:aws:iam::0:role/unused-by-minio")
                            .roleSessionName("vended")
                            .policy(policy))
                    .credentials();
            return with(
                    keys(minio),
                    "s3.access-key-id",
                    keys.accessKeyId(),
                    "s3.secret-access-key",
                    keys.secretAccessKey(),
                    "s3.session-token",
                    keys.sessionToken());
        }
    }

    static S3Client s3(Program server) {
        return signedIn(S3Client.builder(), server).forcePathStyle(true).build();
    }

    static Map<String, String> with(Map<String, String> properties, String... keysAndValues) {
        var all = new HashMap<>(properties);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            all.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return all;
    }

    public static List<String> join(List<String> first, String... rest) {
        return Stream.concat(first.stream(), Stream.of(rest)).toList();
    }

    private static Object createBucket(Program server) {
        try (S3Client s3 = s3(server)) {
            return s3.createBucket(request -> request.bucket("lake"));
        }
    }

    private static <B extends AwsClientBuilder<B, ?>> B signedIn(B builder, Program server) {
        return builder.endpointOverride(URI.create("http://" + server.address()))
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, SECRET)));
    }

    private static boolean execute(String url, String user, String password, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url, user, password);
                java.sql.Statement statement = connection.createStatement()) {
            return statement.execute(sql);
        }
    }

    /** On Derby, with the class path that the module in {@code hive/} lists. */
    static Program hive() throws IOException {
        var server = new Program();
        Files.writeString(
                server.folder.resolve("metastore-site.xml"),
                Map.of(
                                "metastore.thrift.bind.host",
                                Program.HOST,
                                "metastore.thrift.port",
                                server.port,
                                "metastore.warehouse.dir",
                                server.folder.resolve("tables").toUri(),
                                "metastore.schema.verification",
                                false,
                                "datanucleus.schema.autoCreateAll",
                                true,
                                "metastore.expression.proxy",
                                "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
                                "metastore.task.threads.always",
                                "",
                                "metastore.task.threads.remote",
                                "",
                                "javax.jdo.option.ConnectionURL",
                                "jdbc:derby:memory:metastore;create=true")
                        .entrySet()
                        .stream()
                        .map(entry -> "<property><name>%s</name><value>%s</value></property>"
                                .formatted(entry.getKey(), entry.getValue()))
                        .collect(Collectors.joining("", "<configuration>", "</configuration>")));
        String classPath = "." + File.pathSeparator + Files.readString(Path.of("hive", "target", "classpath.txt"));
        return server.start(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        classPath,
                        "org.apache.hadoop.hive.metastore.HiveMetaStore"),
                () -> true);
    }

    /** S3 on its own port, and a REST catalog of the table bucket {@code lake} on the one that is given. */
    static Program seaweed(int catalogPort) throws IOException {
        var server = new Program();
        Files.writeString(server.folder.resolve("s3.json"), """
                {"identities": [{"name": "ann", "credentials": [{"accessKey": "%s", "secretKey": "%s"}], "actions": ["Admin"]}]}
                """.formatted(KEY, SECRET));
        // Otherwise the catalog lets in whoever fails to sign.
        Files.writeString(server.folder.resolve("iam.json"), """
                {"policy": {"defaultEffect": "Deny"}}
                """);
        var command = new ArrayList<>(List.of(
                Program.installed("weed"),
                "server",
                "-dir=.",
                "-ip=" + Program.HOST,
                "-ip.bind=" + Program.HOST,
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=50",
                "-filer.localSocket=filer.sock",
                "-s3",
                "-s3.config=s3.json",
                "-s3.iam.config=iam.json",
                "-s3.localSocket=s3.sock",
                "-s3.port=" + server.port,
                "-s3.port.iceberg=" + catalogPort));
        Stream.of(
                        "master.port",
                        "master.port.grpc",
                        "volume.port",
                        "volume.port.grpc",
                        "filer.port",
                        "filer.port.grpc",
                        "s3.port.grpc")
                .forEach(name -> command.add("-" + name + "=" + Program.freePort()));
        String bucket = "{\"name\": \"lake\"}";
        return server.start(command, () -> {
            new Socket(Program.LOOPBACK, catalogPort).close();
            server.run(List.of(
                    "curl",
                    "-sf",
                    "--aws-sigv4",
                    "aws:amz:us-east-1:s3",
                    "-u",
                    KEY + ":" + SECRET,
                    "-X",
                    "PUT",
                    "-H",
                    "Content-Type: application/json",
                    "-H",
                    "x-amz-content-sha256: " + Hashing.sha256().hashString(bucket, UTF_8),
                    "-d",
                    bucket,
                    "http://" + server.address() + "/buckets"));
            return true;
        });
    }
}
