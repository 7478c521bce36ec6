#include "warpbook.h"

void drive(wb::Case &c)
{
    int n = c.integer("transfers"), accounts = c.integer("accounts");
    auto payers = c.input<int>("payers", n), payees = c.input<int>("payees", n);
    auto amounts = c.input<int>("amounts", n).random(1, 99);
    auto balances = c.inout<int>("balances", accounts).random(1000, 9999);
    auto locks = c.inout<int>("locks", accounts);

    // Every account pays in turn, and the second transfer is the reverse of the first.
    for (int i = 0; i < n; i++) {
        payers[i] = i % accounts;
        payees[i] = i < 2 ? 1 - i : (i + c.random(1, accounts - 1)) % accounts;
    }
    c.reference([&] {
        for (int i = 0; i < n; i++) {
            balances[payers[i]] -= amounts[i];
            balances[payees[i]] += amounts[i];
        }
    });
    wb::Launch shape(wb::blocks(n, 32), 32, 1024);
    c.attempt([&] { c.launch("transfer", shape, payers, payees, amounts, n, balances, locks); });
}
