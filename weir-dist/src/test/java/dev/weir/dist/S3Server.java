package dev.weir.dist;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** The {@code weed} on the PATH, as an S3 server on loopback with one bucket. */
final class S3Server implements AutoCloseable {
  static final String BUCKET = "s3a://lake";

  private final int port = Program.freePort();
  private final int filerPort = Program.freePort();
  private final Program server;

  S3Server(Path folder) throws Exception {
    Files.createDirectories(folder);
    Files.writeString(
        folder.resolve("s3.json"),
        """
        {"identities": [{"name": "weir", "actions": ["Admin", "Read", "Write", "List"],
          "credentials": [{"accessKey": "test-key", "secretKey": "test-secret"}]}]}
        """);
    ProcessBuilder weed =
        new ProcessBuilder(
            "weed",
            "-logtostderr=true",
            "server",
            "-dir=.",
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
            "-master.telemetry=false",
            "-master.volumeSizeLimitMB=256",
            "-volume.max=32",
            "-filer.port=" + filerPort,
            "-filer.localSocket=filer.sock",
            "-s3",
            "-s3.config=s3.json",
            "-s3.localSocket=s3.sock",
            "-s3.port=" + port,
            "-s3.port.iceberg=0");
    for (String other :
        List.of(
            "master.port",
            "master.port.grpc",
            "volume.port",
            "volume.port.grpc",
            "filer.port.grpc",
            "s3.port.grpc")) {
      weed.command().add("-" + other + "=" + Program.freePort());
    }
    server = new Program(weed.directory(folder.toFile()));
    server.await(() -> put(filerPort, "/buckets/lake/ready") == 201);
    server.await(() -> put(port, "/lake/unsigned") == 403);
  }

  private static int put(int port, String path) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .PUT(HttpRequest.BodyPublishers.ofString("yes"))
            .build();
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .build()
        .send(request, HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  /** With a region and this provider, the connector asks nothing of any other host. */
  private Map<String, String> settings() {
    return Map.of(
        "fs.s3a.endpoint", "http://127.0.0.1:" + port,
        "fs.s3a.endpoint.region", "us-east-1",
        "fs.s3a.path.style.access", "true",
        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key", "test-key",
        "fs.s3a.secret.key", "test-secret");
  }

  List<String> options() {
    return settings().entrySet().stream()
        .flatMap(setting -> Stream.of("--conf", "spark.hadoop." + setting))
        .toList();
  }

  FileSystem files() throws IOException {
    Configuration hadoop = new Configuration();
    settings().forEach(hadoop::set);
    return FileSystem.newInstance(URI.create(BUCKET), hadoop);
  }

  @Override
  public void close() {
    server.close();
  }
}
