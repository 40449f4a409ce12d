package dev.growler.tests.transactions;

class FaultsTest extends FaultsContract {
    FaultsTest() {
        super(new ThrownFault());
    }
}
