package dev.weir.engine.catalyst.lift;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes small Java methods of all that lifting knows, rich in edge values. */
final class RandomFunctions {
  static final String PARAMETERS =
      "int i, int j, long l, double d, double e, float f, String s, String t, Integer n, boolean b";
  static final String HELPERS =
      """
      static final int LIMIT = Integer.parseInt("12");
      private final double rate;
      private final int[] steps = {3, -1, 7};
      public UDF() { rate = 0.25 * LIMIT; }
      private int twice(int x) { return x + x; }
      static long positive(long x) { if (x < 0) throw new IllegalArgumentException("below zero: " + x); return x; }
      static double clamp(double x, double low, double high) { if (x < low) return low; return x > high ? high : x; }
      """;

  private static final Map<String, String> LEAVES =
      Map.of(
          "int",
              "i ; j ; i ; j ; n ; 0 ; 1 ; -1 ; 3 ; 33 ; LIMIT ; Integer.MAX_VALUE ; Integer.MIN_VALUE",
          "long", "l ; l ; l ; 0L ; -1L ; 10L ; Long.MIN_VALUE ; Long.MAX_VALUE",
          "double", "d ; e ; d ; e ; 0.0 ; -0.0 ; 0.1 ; 2.0 ; rate ; 1e300 ; Double.NaN",
          "float", "f ; f ; f ; 0f ; -0f ; 0.1f",
          "boolean", "b ; b ; (n == null) ; (s == null)",
          "String", "s ; t ; s ; t ; \"\" ; \"a\" ; \"ab\" ; \"é\" ; \"\\uFFFD\" ; \"12\"");

  /** In a form, a type in angle brackets stands for any expression of that type. */
  private static final Map<String, String> FORMS =
      Map.of(
          "int",
          """
          <int> + <int> ; <int> - <int> ; <int> * <int> ; <int> / <int> ; <int> % <int> ; - <int> ; ~<int> ;
          <int> << <int> ; <int> >> <int> ; <int> >>> <int> ; <int> & <int> ; <int> | <int> ; <int> ^ <int> ;
          (int) <long> ; (int) <double> ; (int) <float> ; (int) (byte) <int> ; (int) (short) <int> ; (int) (char) <int> ;
          Math.abs(<int>) ; Math.min(<int>, <int>) ; Math.max(<int>, <int>) ; Math.floorMod(<int>, <int>) ;
          Math.addExact(<int>, <int>) ; Math.toIntExact(<long>) ; Math.round(<float>) ; twice(<int>) ; steps[<int>] ;
          Integer.compare(<int>, <int>) ; Double.compare(<double>, <double>) ; Long.bitCount(<long>) ;
          <String>.length() ; <String>.indexOf(<String>) ; <String>.indexOf('b', <int>) ; <String>.lastIndexOf(<String>) ;
          (int) <String>.charAt(<int>) ; <String>.compareTo(<String>) ; <String>.hashCode() ; Integer.parseInt(<String>) ;
          <boolean> ? <int> : <int> ; <boolean> ? 1 : 0 ; Double.valueOf(<double>).intValue() ;
          switch (<int>) { case 0, 3 -> <int>; case 1 -> <int>; case 1000 -> 5; default -> <int>; } ;
          switch (<String>) { case "a" -> 1; case "Aa" -> <int>; case "BB" -> 3; default -> 4; }\
          """,
          "long",
          """
          <long> + <long> ; <long> - <long> ; <long> * <long> ; <long> / <long> ; <long> % <long> ; - <long> ;
          <long> << <int> ; <long> >>> <int> ; <long> ^ <long> ; (long) <int> ; (long) <double> ; (long) <float> ;
          Math.abs(<long>) ; Math.max(<long>, <long>) ; Math.floorDiv(<long>, <int>) ; Math.subtractExact(<long>, <long>) ;
          Math.round(<double>) ; positive(<long>) ; Long.parseLong(<String>) ; <boolean> ? <long> : <long>\
          """,
          "double",
          """
          <double> + <double> ; <double> - <double> ; <double> * <double> ; <double> / <double> ; <double> % <double> ;
          - <double> ; (double) <int> ; (double) <long> ; (double) <float> ; Math.abs(<double>) ; Math.sqrt(<double>) ;
          Math.min(<double>, <double>) ; Math.max(<double>, <double>) ; Math.floor(<double>) ; Math.log(<double>) ;
          Math.pow(<double>, <double>) ; Math.signum(<double>) ; clamp(<double>, <double>, <double>) ;
          <boolean> ? <double> : <double> ; (<boolean> ? 1.0 : -1.0) * 0.0 ; <boolean> ? 0.0 : -0.0 ;
          (d + e) + 0.1 - (d + (e + 0.1)) ; (d * e) * 0.1 - d * (e * 0.1)\
          """,
          "float",
          """
          <float> + <float> ; <float> * <float> ; <float> / <float> ; <float> % <float> ; (float) <int> ; (float) <long> ;
          (float) <double> ; Math.max(<float>, <float>) ; Math.abs(<float>) ; <boolean> ? <float> : <float>\
          """,
          "boolean",
          """
          <boolean> && <boolean> ; <boolean> || <boolean> ; <boolean> && <boolean> ; !<boolean> ; <boolean> ^ <boolean> ;
          <boolean> & <boolean> ; <boolean> == <boolean> ; <boolean> ? <boolean> : <boolean> ;
          <int> < <int> ; <int> >= <int> ; <int> == <int> ; <long> <= <long> ; <long> != <long> ; <long> > <long> ;
          <double> < <double> ; <double> <= <double> ; <double> > <double> ; <double> >= <double> ; <double> == <double> ;
          <double> != <double> ; <float> < <float> ; <float> >= <float> ; <float> == <float> ; Double.isNaN(<double>) ;
          Double.valueOf(<double>).equals(<double>) ; <String>.equals(<String>) ; java.util.Objects.equals(<String>, <String>) ;
          <String>.isEmpty() ; <String>.startsWith(<String>) ; <String>.endsWith(<String>) ; <String>.contains(<String>) ;
          <String>.equalsIgnoreCase(<String>) ; <String>.compareTo(<String>) < 0 ; <String>.compareTo(<String>) >= 0 ;
          Character.isDigit(<String>.charAt(0))\
          """,
          "String",
          """
          <String> + <String> ; <String> + <int> ; <double> + <String> ; <String> + <boolean> + n ; "" + <float> + (char) <int> ;
          <String>.trim() ; <String>.toUpperCase() ; <String>.toLowerCase(java.util.Locale.ROOT) ; <String>.substring(<int>) ;
          <String>.substring(<int>, <int>) ; <String>.substring(0, 1) ; <String>.replace("a", <String>) ; <String>.replace('b', 'é') ;
          <String>.concat(<String>) ; String.valueOf(<long>) ; <boolean> ? <String> : <String> ; <boolean> ? <String> : null ;
          new StringBuilder().append(<String>).append(<long>).append('-').toString()\
          """);

  private static final List<String> TYPES =
      List.of("int", "long", "double", "float", "boolean", "boolean", "String");
  private static final List<String> BODIES =
      List.of(
          "return <T>;",
          "return <T>;",
          "if (<boolean>) return <T>; return <T>;",
          "T x = <T>; if (<boolean>) { x = <T>; i++; } else if (<boolean>) d = <double>; return <boolean> ? x : <T>;",
          "i = <int>; s = <String>; if (<boolean>) e = <double>; return <T>;",
          "for (int turn = 0; turn < 2; turn++) { l += <long>; d *= <double>; } return <T>;");
  private static final Pattern HOLE = Pattern.compile("<(int|long|double|float|boolean|String)>");

  private final Random random;

  RandomFunctions(long seed) {
    this.random = new Random(seed);
  }

  /** Returns a method on one line. */
  String method(String name) {
    String type = pick(TYPES);
    String body = filled(pick(BODIES).replace("T", type), 3);
    return "public %s %s(%s) { %s }".formatted(type, name, PARAMETERS, body);
  }

  private String filled(String form, int depth) {
    return HOLE.matcher(form)
        .replaceAll(
            hole -> Matcher.quoteReplacement(expression(hole.group(1), depth - random.nextInt(2))));
  }

  private String expression(String type, int depth) {
    String forms = Objects.requireNonNull((depth <= 0 ? LEAVES : FORMS).get(type));
    String form = pick(Splitter.onPattern(" ;\\s").trimResults().splitToList(forms));
    return "((%s) (%s))".formatted(type, filled(form, depth - 1));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
