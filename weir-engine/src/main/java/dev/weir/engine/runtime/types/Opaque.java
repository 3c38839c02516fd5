package dev.weir.engine.runtime.types;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.google.common.base.Suppliers;
import com.twitter.chill.ScalaKryoInstantiator;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.Utils;

/**
 * A part of a state that has no fields to read, such as a sketch from a library. It is stored as
 * bytes.
 */
public enum Opaque implements ValueType {
  BYTES;

  private static final int INITIAL_BYTES = 256;

  @Override
  public Optional<DataType> sqlType() {
    return Atom.BYTES.sqlType();
  }

  @Override
  public Optional<DataType> accept(DataType argument) {
    return Optional.empty();
  }

  /** A class that knows how to serialize itself is left to; Kryo copies the fields of any other. */
  @Override
  public Converter converter(DataType sql) {
    Supplier<Kryo> kryo = Suppliers.memoize(() -> new ScalaKryoInstantiator().newKryo());
    return new Converter(
        bytes -> {
          Input in = new Input((byte[]) bytes);
          return in.readBoolean()
              ? Utils.deserialize(
                  in.readBytes(in.limit() - in.position()),
                  Thread.currentThread().getContextClassLoader())
              : kryo.get().readClassAndObject(in);
        },
        value -> {
          Output out = new Output(INITIAL_BYTES, -1);
          out.writeBoolean(value instanceof Serializable);
          if (value instanceof Serializable) {
            out.writeBytes(Utils.serialize(value));
          } else {
            kryo.get().writeClassAndObject(out, value);
          }
          return out.toBytes();
        });
  }
}
