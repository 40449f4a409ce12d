package dev.growler.tests.transactions;

import org.junit.jupiter.api.Tag;

@Tag("long")
class FaultsTest extends FaultsContract {
    FaultsTest() {
        super(new ThrownFault());
    }
}
