package dev.weir.engine.runtime.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Map;

/** A request to a Python worker, or its reply: a JSON header, and bytes. */
public final class Message implements Serializable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final byte[] header;
  private final byte[] payload;

  private Message(byte[] header, byte[] payload) {
    this.header = header;
    this.payload = payload;
  }

  public static Message of(Map<String, ?> header) {
    return new Message(JSON.valueToTree(header).toString().getBytes(UTF_8), new byte[0]);
  }

  public Message carrying(byte[] bytes) {
    return new Message(header, bytes);
  }

  static Message read(DataInputStream in) throws IOException {
    byte[] header = new byte[in.readInt()];
    byte[] payload = new byte[in.readInt()];
    in.readFully(header);
    in.readFully(payload);
    return new Message(header, payload);
  }

  void write(DataOutputStream out) throws IOException {
    out.writeInt(header.length);
    out.writeInt(payload.length);
    out.write(header);
    out.write(payload);
    out.flush();
  }

  public JsonNode header() {
    try {
      return JSON.readTree(header);
    } catch (IOException malformed) {
      throw new UncheckedIOException(malformed);
    }
  }

  public byte[] payload() {
    return payload;
  }
}
