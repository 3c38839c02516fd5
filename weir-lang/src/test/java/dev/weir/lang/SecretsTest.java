package dev.weir.lang;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lang.errors.Secrets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  private final Secrets secrets = new Secrets();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "connect jdbc where user=\"u\" and password=Hunter2 as db;",
        "connect jdbc where password = Hunter2 as db;",
        "connect jdbc where pasword=\"Hunter2\" as db;",
        "connect jdbc where passowrd=Hunter2 as db;",
        "connect jdbc where pass = 'Hunter2' as db;",
        "load jdbc.`t` where pwd=\"Hunter2\" as t;",
        "load jdbc.`t` where directQuery=\"select 1 from t\" and pass=\"Hunter2\" as t;",
        "  and pass=\"Hunter2\"",
        "  and password=Hunter2;",
        "create user bob identified by 'Hunter2' oops",
        "create user bob identified by Hunter2",
        "alter user bob identified with caching_sha2_password by 'Hunter2'",
        "create user bob with pasword 'Hunter2'",
        "set password for bob = password('Hunter2')"
      })
  void aPasswordIsMaskedHoweverItIsMistyped(String line) {
    assertThat(secrets.mask(line)).isEqualTo(line.replace("Hunter2", "***"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select pass, passenger from trips where pass=\"day\" and passenger='ann' and passport='x'",
        "select * from a join b on a.password=b.password",
        "update exams set pass=1",
        "  and pass = 'yes' and pass=1 and passed=\"no\"",
        "load jdbc.`db._` where directQuery=\"select 1 from t where pass='y'\" as t;",
        "connect jdbc where password=${secret} and pass=\"${secret}\" as db;",
        "unknown option 'pasword'; did you mean 'password'?"
      })
  void otherTextStays(String line) {
    assertThat(secrets.mask(line)).isEqualTo(line);
  }

  @Test
  void aDatabaseMayQuoteThePasswordAlone() {
    secrets.addIfNamedLikeOne("driver-statement-0", "create user identified by 'Hunter2'");
    assertThat(secrets.mask("syntax error near 'Hunter2'")).isEqualTo("syntax error near '***'");
  }
}
