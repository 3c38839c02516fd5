package dev.weir.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Tokens are 256 random bits, so a plain hash keeps them as well as a slow one would. */
public final class Tokens {
  private static final String PREFIX = "sha256:";
  private static final SecureRandom RANDOM = new SecureRandom();

  private Tokens() {}

  public static String fresh() {
    byte[] bits = new byte[32];
    RANDOM.nextBytes(bits);
    return HexFormat.of().formatHex(bits);
  }

  public static String hash(String token) {
    return PREFIX + Hashing.sha256().hashString(token, UTF_8);
  }

  static boolean isHash(String text) {
    return text.matches(PREFIX + "[0-9a-f]{64}");
  }
}
