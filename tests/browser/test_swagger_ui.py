from playwright.sync_api import expect


def test_the_swagger_ui_calculates_with_nothing_from_another_site(new_phone, site):
    page, fetched = new_phone(viewport={"width": 1200, "height": 900}), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto("api/v1/docs")
    operation = page.locator(".opblock-post", has_text="/games/france-1940/calculators/combat-results")
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Execute").click()
    answer = operation.locator(".live-responses-table .response")
    expect(answer.locator(".response-col_status")).to_have_text("200")
    expect(answer).to_contain_text('"chances"')
    assert not [url for url in fetched if not url.startswith((f"{site}/", "data:"))]
