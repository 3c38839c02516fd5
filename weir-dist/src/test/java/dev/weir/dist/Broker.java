package dev.weir.dist;

import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.common.Uuid;

/** A Kafka broker on loopback, which creates topics of two partitions as they are used. */
final class Broker implements AutoCloseable {
  private final int port = Program.freePort();
  private final Path folder;
  private final Program server;

  Broker(Path folder) throws Exception {
    this.folder = Files.createDirectories(folder);
    Build.copyLibraries("kafka", folder.resolve("jars"));
    Files.writeString(
        folder.resolve("server.properties"),
        """
        node.id=1
        process.roles=broker,controller
        listeners=PLAINTEXT://%1$s,CONTROLLER://127.0.0.1:%2$d
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@127.0.0.1:%2$d
        log.dirs=logs
        log.retention.ms=-1
        num.partitions=2
        """
            .formatted(address(), Program.freePort()));
    String id = "--cluster-id=" + Uuid.randomUuid();
    Program.output(java("kafka.tools.StorageTool", "format", id, "-c", "server.properties"));
    server = new Program(java("kafka.Kafka", "server.properties"));
    server.await(() -> {
      try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
        return socket.isConnected();
      }
    });
  }

  String address() {
    return "127.0.0.1:" + port;
  }

  private ProcessBuilder java(String... arguments) {
    ProcessBuilder java =
        new ProcessBuilder(Build.JAVA, "-Xmx1g", "-XX:TieredStopAtLevel=1", "-cp", "jars/*");
    java.command().addAll(List.of(arguments));
    return java.directory(folder.toFile());
  }

  @Override
  public void close() {
    server.close();
  }
}
