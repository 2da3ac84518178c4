import sqlmine


def test_each_store_of_the_complete_journey(public_data):
    source = {
        "source": public_data / "journey.parquet",
        "basket": "basket_id",
        "item": "product_id",
    }
    result = sqlmine.mine(**source, by="store_id", min_count=20, max_length=3)
    assert (len(result.itemsets), len(result.rules)) == (8_498, 12_106)
    # evaluate counts in another way, and has to agree in every store.
    counted = sqlmine.evaluate(result.rules, **source, by="store_id")
    assert counted.to_arrow().to_pylist() == result.rules.to_arrow().to_pylist()
