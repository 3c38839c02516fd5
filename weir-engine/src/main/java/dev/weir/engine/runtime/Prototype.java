package dev.weir.engine.runtime;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.commons.io.input.ClassLoaderObjectInputStream;

/**
 * A function object in serialized form. Equal contents are equal, so that Spark can tell a call in
 * {@code select} for the one in {@code group by}.
 */
public final class Prototype implements Serializable {
  private final byte[] bytes;

  public Prototype(Object function) throws IOException {
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(written)) {
      out.writeObject(function);
    }
    this.bytes = written.toByteArray();
  }

  Object copy() throws IOException, ClassNotFoundException {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    try (ObjectInputStream in =
        new ClassLoaderObjectInputStream(loader, new ByteArrayInputStream(bytes))) {
      return in.readObject();
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Prototype that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return "instance";
  }
}
