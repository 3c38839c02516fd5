package dev.weir.engine.runtime.builtins;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.GeneralSecurityException;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Byzer's cipher for text. It is no record, whose text would show the key. */
public final class Aes implements Serializable {
  private static final int BLOCK = 16;

  private final boolean encrypts;
  private final byte[] key;
  private final byte[] vector;
  private transient @Nullable Cipher cipher;

  public Aes(boolean encrypts, String key, String vector) {
    this.encrypts = encrypts;
    this.key = block(key);
    this.vector = block(vector);
  }

  private static byte[] block(String text) {
    return (text.length() == BLOCK ? text : DigestUtils.md5Hex(text).substring(0, BLOCK))
        .getBytes(UTF_8);
  }

  /** Text that this key did not encrypt decrypts to null. */
  public @Nullable String apply(String text) throws GeneralSecurityException {
    if (cipher == null) {
      cipher = Cipher.getInstance("AES/CFB/PKCS5Padding");
    }
    cipher.init(
        encrypts ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE,
        new SecretKeySpec(key, "AES"),
        new IvParameterSpec(vector));
    if (encrypts) {
      return Base64.getEncoder().encodeToString(cipher.doFinal(text.getBytes(UTF_8)));
    }
    try {
      byte[] plain = cipher.doFinal(Base64.getMimeDecoder().decode(text));
      return plain.length == 0 && text.length() < BLOCK
          ? null
          : UTF_8.newDecoder().decode(ByteBuffer.wrap(plain)).toString();
    } catch (GeneralSecurityException
        | IllegalArgumentException
        | CharacterCodingException foreign) {
      return null;
    }
  }
}
